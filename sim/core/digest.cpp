#include "sim/core/digest.h"

#include <openssl/sha.h>

#include <array>

#include "sim/core/text.h"

namespace weft {

std::string digest_of(std::span<const std::byte> bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return to_hex(std::as_bytes(std::span{digest}));
}

}  // namespace weft
