#include "workloads/aes/reference.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "sim/core/text.h"
#include "workloads/aes/arguments.h"

namespace weft::aes {
namespace {

const unsigned char* as_octets(std::span<const std::byte> bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

void require_openssl(int status) {
  if (status != 1) {
    throw std::runtime_error("OpenSSL could not compute the reference ciphertext");
  }
}

/// Encrypts a text in consecutive pieces.
class OpenSslCipher {
 public:
  OpenSslCipher(std::span<const std::byte> key, std::span<const std::byte> iv) {
    const std::string name = fmt::format("aes-{}-{}", 8 * key.size(), iv.empty() ? "ecb" : "ctr");
    require_openssl(EVP_EncryptInit_ex(context_.get(), EVP_get_cipherbyname(name.c_str()), nullptr,
                                       as_octets(key), as_octets(iv)));
  }

  /// Fills `to`, which is under 2 GiB, from the start of `from`.
  void encrypt(std::span<const std::byte> from, std::span<std::byte> to) {
    int written = 0;
    require_openssl(EVP_EncryptUpdate(context_.get(), reinterpret_cast<unsigned char*>(to.data()),
                                      &written, as_octets(from), static_cast<int>(to.size())));
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free};
};

}  // namespace

void encrypt_with_openssl(std::span<const std::byte> key, std::span<const std::byte> iv,
                          std::span<const std::byte> plaintext, std::span<std::byte> ciphertext) {
  constexpr std::size_t kPiece = (1_MiB).count();
  OpenSslCipher cipher(key, iv);
  for (std::size_t start = 0; start < plaintext.size(); start += kPiece) {
    cipher.encrypt(plaintext.subspan(start),
                   ciphertext.subspan(start, std::min(kPiece, plaintext.size() - start)));
  }
}

Verdict check_with_openssl(std::span<const std::byte> key, std::span<const std::byte> iv,
                           std::span<const std::byte> plaintext,
                           std::span<const std::byte> ciphertext) {
  OpenSslCipher cipher(key, iv);
  // In pieces, so that the check needs no third copy of a large text.
  std::vector<std::byte> expected((64_KiB).count());
  for (std::size_t start = 0; start < plaintext.size(); start += expected.size()) {
    expected.resize(std::min(expected.size(), plaintext.size() - start));
    cipher.encrypt(plaintext.subspan(start), expected);
    const auto actual = ciphertext.subspan(start, expected.size());
    const auto same = static_cast<std::size_t>(
        std::mismatch(expected.begin(), expected.end(), actual.begin()).first - expected.begin());
    if (same != expected.size()) {
      const std::size_t block = same / kBlockBytes * kBlockBytes;
      const std::size_t length = std::min<std::size_t>(kBlockBytes, expected.size() - block);
      return {false, fmt::format("the block at byte {} is {}, but OpenSSL gives {}", start + block,
                                 to_hex(actual.subspan(block, length)),
                                 to_hex(std::span{expected}.subspan(block, length)))};
    }
  }
  return {true, fmt::format("all {} bytes match OpenSSL", plaintext.size())};
}

}  // namespace weft::aes
