#include "tools/cuda/launcher/fat_binary.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "sim/isa/listing/elf_file.h"

namespace weft::cuda::launcher {
namespace {

using isa::read_at;

constexpr std::uint32_t kFatMagic = 0xba55ed50;
constexpr std::size_t kFatHeaderBytes = 16;
constexpr std::size_t kHeaderSizeAt = 6;
constexpr std::size_t kBodySizeAt = 8;

// In an entry's header.
constexpr std::uint16_t kPtxKind = 1;
constexpr std::uint16_t kCubinKind = 2;
constexpr std::size_t kEntryHeaderSizeAt = 4;
constexpr std::size_t kPayloadSizeAt = 8;
constexpr std::size_t kArchitectureAt = 0x1c;
constexpr std::size_t kFlagsAt = 0x28;
constexpr std::uint32_t kSpecificFlag = 1U << 20;

std::span<const std::byte> part_of(std::span<const std::byte> bytes, std::uint64_t offset,
                                   std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw isa::BadBytes(bytes, 0, "the device code is cut short or damaged");
  }
  return bytes.subspan(offset, size);
}

}  // namespace

std::string FatBinary::Entry::target() const {
  return fmt::format("{}_{}{}", is_ptx ? "compute" : "sm", architecture, is_specific ? "a" : "");
}

FatBinary::FatBinary(std::span<const std::byte> bytes) {
  if (read_at<std::uint32_t>(bytes, 0) != kFatMagic ||
      read_at<std::uint16_t>(bytes, kHeaderSizeAt) < kFatHeaderBytes) {
    throw isa::BadBytes(bytes, 0, "the device code is not in a fat binary");
  }
  header_ = part_of(bytes, 0, read_at<std::uint16_t>(bytes, kHeaderSizeAt));
  body_ = part_of(bytes, header_.size(), read_at<std::uint64_t>(bytes, kBodySizeAt));
  for (auto rest = body_; !rest.empty();) {
    const auto header = part_of(rest, 0, read_at<std::uint32_t>(rest, kEntryHeaderSizeAt));
    const auto payload =
        part_of(rest, header.size(), read_at<std::uint64_t>(header, kPayloadSizeAt));
    const std::size_t size = header.size() + payload.size();
    if (const auto kind = read_at<std::uint16_t>(header, 0);
        kind == kPtxKind || kind == kCubinKind) {
      entries_.push_back({kind == kPtxKind, read_at<std::uint32_t>(header, kArchitectureAt),
                          (read_at<std::uint32_t>(header, kFlagsAt) & kSpecificFlag) != 0,
                          rest.first(size), payload});
    }
    rest = rest.subspan(size);
  }
}

FatBinary FatBinary::at(const void* start) {
  const std::span header{static_cast<const std::byte*>(start), kFatHeaderBytes};
  return FatBinary({header.data(), read_at<std::uint16_t>(header, kHeaderSizeAt) +
                                       read_at<std::uint64_t>(header, kBodySizeAt)});
}

std::vector<FatBinary> FatBinary::all_in(std::span<const std::byte> section) {
  std::vector<FatBinary> all;
  while (!section.empty()) {
    if (section.front() == std::byte{}) {  // The linker's padding.
      section = section.subspan(1);
    } else {
      const FatBinary& found = all.emplace_back(section);
      section = section.subspan(found.header_.size() + found.body_.size());
    }
  }
  return all;
}

std::optional<FatBinary::Entry> FatBinary::entry_for(unsigned architecture, bool only_ptx) const {
  const auto rank = [](const Entry& entry) {
    return std::tuple{!entry.is_ptx, entry.architecture, entry.is_specific};
  };
  std::optional<Entry> best;
  for (const Entry& entry : entries_) {
    const bool fits = (entry.is_specific ? entry.architecture == architecture
                                         : entry.architecture <= architecture) &&
                      (entry.is_ptx || (!only_ptx && entry.architecture / 10 == architecture / 10));
    if (fits && (!best || rank(entry) > rank(*best))) {
      best = entry;
    }
  }
  return best;
}

std::string FatBinary::mismatch_with(unsigned architecture) const {
  std::vector<std::string> targets(entries_.size());
  std::transform(entries_.begin(), entries_.end(), targets.begin(),
                 [](const Entry& entry) { return entry.target(); });
  return fmt::format("it has no code that an sm_{0} GPU can run{1}{2}; compile with -arch=sm_{0}",
                     architecture, targets.empty() ? "" : ", only ", fmt::join(targets, ", "));
}

bool FatBinary::has_no_code() const {
  return std::all_of(entries_.begin(), entries_.end(), [](const Entry& entry) {
    constexpr std::uint32_t kElfMagic = 0x464c457f;
    if (entry.is_ptx || read_at<std::uint32_t>(entry.payload, 0) != kElfMagic) {
      return false;
    }
    const isa::ElfFile cubin(entry.payload);
    return std::none_of(cubin.sections().begin(), cubin.sections().end(),
                        [](const auto& section) { return section.name.starts_with(".text."); });
  });
}

std::vector<std::byte> FatBinary::reduced_to(const Entry& entry) const {
  std::vector<std::byte> bytes(header_.begin(), header_.end());
  const std::uint64_t size = entry.bytes.size();
  std::memcpy(&bytes[kBodySizeAt], &size, sizeof(size));
  bytes.insert(bytes.end(), entry.bytes.begin(), entry.bytes.end());
  return bytes;
}

}  // namespace weft::cuda::launcher
