#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/core/error.h"

namespace weft::isa {

/// A fault in some bytes. Whoever knows the image that they are a part of adds the offset.
class BadBytes : public InputError {
 public:
  BadBytes(std::span<const std::byte> bytes, std::uint64_t offset, const std::string& problem)
      : InputError(problem), place_(bytes.data() + std::min(offset, bytes.size())) {}

  /// The same with "byte N" in front, if the fault lies in `image`.
  [[nodiscard]] InputError within(std::span<const std::byte> image) const;

 private:
  const std::byte* place_;
};

/// The little-endian value at `offset`. Throws BadBytes if it lies outside `bytes`.
template <class T>
T read_at(std::span<const std::byte> bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(T)) {
    throw BadBytes(bytes, offset, "it is cut short or damaged");
  }
  T value{};
  std::memcpy(&value, &bytes[offset], sizeof(T));
  return value;
}

/// The sections and symbols of a 64-bit ELF image, which must outlive this object.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    std::span<const std::byte> bytes;  ///< Empty for sections that take no room in the file.
    std::uint64_t size = 0;
    std::span<const std::byte> header{};
  };

  struct Symbol {
    std::string name;
    std::size_t section;
    std::uint64_t value;
    std::uint64_t size;
    unsigned flags;
    bool is_function;
  };

  /// Throws InputError if the image is malformed.
  explicit ElfFile(std::span<const std::byte> image);

  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  /// An empty section if there is none of that name.
  [[nodiscard]] Section section(std::string_view name) const;
  [[nodiscard]] std::size_t symbol_count() const;
  [[nodiscard]] Symbol symbol(std::size_t index) const;
  [[nodiscard]] std::uint32_t flags() const { return flags_; }
  [[nodiscard]] unsigned abi_version() const { return abi_version_; }

 private:
  std::vector<Section> sections_;
  std::unordered_map<std::string_view, std::size_t> numbers_;  ///< The first of each name.
  std::uint32_t flags_ = 0;
  unsigned abi_version_ = 0;
};

}  // namespace weft::isa
