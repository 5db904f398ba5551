#include "workloads/r1cs/section_file.h"

#include <fmt/format.h>

#include "sim/core/text.h"

namespace weft::r1cs {

std::span<const std::byte> ByteReader::take(std::uint64_t count) {
  if (count > left()) {
    throw InputError(fmt::format("{} is truncated: {} more bytes are needed, but it has {}", name_,
                                 count, left()));
  }
  const auto taken = left_.first(count);
  left_ = left_.subspan(count);
  return taken;
}

void ByteReader::require_room(std::uint64_t count, std::size_t least_bytes_each,
                              std::string_view what) const {
  if (count > left() / least_bytes_each) {
    throw InputError(
        fmt::format("it claims {} {}, but {} has only {} bytes left; it is truncated or damaged",
                    count, what, name_, left()));
  }
}

void ByteReader::require_end() const {
  if (left() != 0) {
    throw InputError(
        fmt::format("{} has {} bytes more than the header's counts explain", name_, left()));
  }
}

SectionFile::SectionFile(std::vector<std::byte> bytes, std::string_view magic,
                         std::uint32_t newest_version)
    : bytes_(std::move(bytes)) {
  ByteReader file(bytes_, "the file");
  const std::string_view start(reinterpret_cast<const char*>(file.take(magic.size()).data()),
                               magic.size());
  if (start != magic) {
    throw InputError(
        fmt::format("it starts with {}, so it is not a binary .{} file", in_quotes(start), magic));
  }
  if (const std::uint32_t version = file.word(); version > newest_version) {
    throw InputError(
        fmt::format("it has version {}, and weftsim reads up to {}", version, newest_version));
  }
  constexpr std::size_t kSectionHeaderBytes = 12;
  const std::uint32_t count = file.word();
  file.require_room(count, kSectionHeaderBytes, "sections");
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t type = file.word();
    sections_.emplace(type, file.take(file.long_word()));
  }
}

ByteReader SectionFile::section(std::uint32_t type, std::string_view name) const {
  if (const std::size_t count = sections_.count(type); count != 1) {
    throw InputError(fmt::format("it needs one {} section, but has {}", name, count));
  }
  return {sections_.find(type)->second, fmt::format("the {} section", name)};
}

}  // namespace weft::r1cs
