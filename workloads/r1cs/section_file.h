// The container that circom's .r1cs and .wtns files share: numbered sections, in any order.
#pragma once

#include <cstring>
#include <map>

#include "sim/core/error.h"
#include "sim/core/files.h"
#include "workloads/field/arguments.h"

namespace weft::r1cs {

/// Reads little-endian values from the front of some bytes. Throws InputError at their end.
class ByteReader {
 public:
  /// `name` is what errors call the bytes, such as "the header section".
  ByteReader(std::span<const std::byte> bytes, std::string name)
      : left_(bytes), name_(std::move(name)) {}

  std::span<const std::byte> take(std::uint64_t count);
  std::uint32_t word() { return value<std::uint32_t>(); }
  std::uint64_t long_word() { return value<std::uint64_t>(); }
  field::Element element() { return value<field::Element>(); }

  [[nodiscard]] std::size_t left() const { return left_.size(); }
  /// Checks a count that the file claims against the bytes left, before anything is sized by it.
  void require_room(std::uint64_t count, std::size_t least_bytes_each, std::string_view what) const;
  void require_end() const;

 private:
  template <class Value>
  Value value() {
    Value read{};
    std::memcpy(&read, take(sizeof(read)).data(), sizeof(read));
    return read;
  }

  std::span<const std::byte> left_;
  std::string name_;
};

class SectionFile {
 public:
  /// `magic` is the format's first four bytes. Throws InputError, without the file's name.
  SectionFile(std::vector<std::byte> bytes, std::string_view magic, std::uint32_t newest_version);

  [[nodiscard]] bool has(std::uint32_t type) const { return sections_.contains(type); }
  /// Throws InputError unless there is exactly one of this type.
  [[nodiscard]] ByteReader section(std::uint32_t type, std::string_view name) const;

 private:
  std::vector<std::byte> bytes_;
  std::multimap<std::uint32_t, std::span<const std::byte>> sections_;
};

}  // namespace weft::r1cs
