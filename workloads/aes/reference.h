#pragma once

#include <span>

#include "sim/runtime/workload.h"

namespace weft::aes {

/// An empty `iv` means ECB, any other CTR. Both texts have the same length.
void encrypt_with_openssl(std::span<const std::byte> key, std::span<const std::byte> iv,
                          std::span<const std::byte> plaintext, std::span<std::byte> ciphertext);

/// Checks a ciphertext against OpenSSL's.
Verdict check_with_openssl(std::span<const std::byte> key, std::span<const std::byte> iv,
                           std::span<const std::byte> plaintext,
                           std::span<const std::byte> ciphertext);

}  // namespace weft::aes
