#include "models/memory/l1/coalescer.h"

#include <algorithm>
#include <optional>

namespace weft {
namespace {

constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

/// The most bits that any of the words has. It clears them, in loops that the compiler vectorises.
unsigned most_bits(std::array<std::uint64_t, kBanks>& words) {
  for (unsigned bits = 1;; ++bits) {
    std::uint64_t left = 0;
    for (std::uint64_t& word : words) {
      left |= word &= word - 1;
    }
    if (left == 0) {
      return bits;
    }
  }
}

/// Whether all lanes want a word each, from one bank after the other, in whatever rows.
bool takes_banks_in_turn(const isa::MemoryAccess& access) {
  if (access.lanes != isa::kAllLanes || access.bytes > kBankBytes) {
    return false;
  }
  std::uint64_t differences = 0;
  for (std::size_t lane = 0; lane < isa::kWarpSize; ++lane) {
    differences |= (access.addresses[lane] - lane * kBankBytes) ^ access.addresses[0];
  }
  return differences / kBankBytes % kBanks == 0;
}

/// The step from each lane's address to the next. Zero unless all take part, at equal steps.
std::uint64_t stride_of(const isa::MemoryAccess& access) {
  const auto& addresses = access.addresses;
  const std::uint64_t stride = addresses[1] - addresses[0];
  if (access.lanes != isa::kAllLanes ||
      addresses.back() != addresses[0] + (isa::kWarpSize - 1) * stride) {
    return 0;
  }
  std::uint64_t differences = 0;
  for (std::size_t lane = 1; lane + 1 < isa::kWarpSize; ++lane) {
    differences |= (addresses[lane] - addresses[lane - 1]) ^ stride;
  }
  return differences == 0 ? stride : 0;
}

/// The passes for lanes that are served together. An access wider than a word takes a group of
/// neighbouring banks, so the groups conflict as banks do.
unsigned group_passes(const isa::MemoryAccess& access, isa::LaneMask lanes) {
  const auto item_shift =
      static_cast<unsigned>(std::countr_zero(std::max<unsigned>(access.bytes, kBankBytes)));
  const unsigned group_mask = (kBanks * kBankBytes >> item_shift) - 1;
  const auto item_of = [&](unsigned lane) {
    return static_cast<std::uint32_t>(access.addresses[lane]) >> item_shift;
  };
  // Most accesses keep within 64 rows of the banks, and a bit can then stand for each item.
  constexpr unsigned kRows = 64;
  const auto row_of = [&](unsigned lane) {
    return static_cast<std::uint32_t>(access.addresses[lane]) / (kBanks * kBankBytes);
  };
  const std::uint32_t first_row = row_of(isa::lowest_lane(lanes)) - kRows / 2;
  std::array<std::uint64_t, kBanks> rows{};
  std::uint32_t all_rows = 0;
  isa::for_each_lane(lanes, [&](unsigned lane) {
    const std::uint32_t row = row_of(lane) - first_row;
    rows[item_of(lane) & group_mask] |= std::uint64_t{1} << row % kRows;
    all_rows |= row;
  });
  if (all_rows < kRows) {
    return most_bits(rows);
  }
  std::array<std::array<std::uint32_t, isa::kWarpSize>, kBanks> items;
  std::array<std::uint8_t, kBanks> counts{};
  isa::for_each_lane(lanes, [&](unsigned lane) {
    const std::uint32_t item = item_of(lane);
    auto& known = items[item & group_mask];
    std::uint8_t& count = counts[item & group_mask];
    if (std::find(known.begin(), known.begin() + count, item) == known.begin() + count) {
      known[count++] = item;
    }
  });
  return *std::max_element(counts.begin(), counts.end());
}

/// A pass moves 128 bytes: a whole warp's words, or half or a quarter of a warp's wider items.
unsigned lanes_in_pass(const isa::MemoryAccess& access) {
  return kBanks * kBankBytes >> std::countr_zero(std::max<unsigned>(access.bytes, kBankBytes));
}

unsigned passes_in_groups(const isa::MemoryAccess& access, unsigned together) {
  if (takes_banks_in_turn(access)) {
    return 1;
  }
  if (const std::uint64_t stride = access.bytes >= kBankBytes ? stride_of(access) : 0) {
    // The greatest common divisor of the stride and a row, in words, whatever the items' width.
    return 1U << std::countr_zero(stride / kBankBytes | kBanks);
  }
  const isa::LaneMask group = isa::kAllLanes >> (isa::kWarpSize - together);
  unsigned passes = 0;
  for (unsigned first = 0; first < isa::kWarpSize; first += together) {
    if (const isa::LaneMask lanes = access.lanes & group << first; lanes != 0) {
      passes += group_passes(access, lanes);
    }
  }
  return passes;
}

/// Its lowest two bits are the H100's, as far as the line's bit 12 (probes lines-*).
unsigned tag_hash(std::uint64_t line) {
  const auto parity = [line](std::uint64_t bits) {
    return static_cast<unsigned>(std::popcount(line & bits)) % 2;
  };
  return (static_cast<unsigned>(line) & ~3U) | parity(0x5555'55da) << 1 | parity(0xaaaa'aab5);
}

/// The commonest access, a whole warp's words in a row, in a loop that the compiler vectorises.
std::optional<LineAccess> as_one_line(const isa::MemoryAccess& access) {
  constexpr std::uint64_t kStride = kLineBytes / isa::kWarpSize;
  const std::uint64_t start = access.addresses[0];
  if (access.lanes != isa::kAllLanes || start % kLineBytes != 0 ||
      access.addresses[1] != start + kStride) {
    return std::nullopt;
  }
  std::uint64_t differences = 0;
  for (std::size_t lane = 0; lane < isa::kWarpSize; ++lane) {
    differences |= (access.addresses[lane] - start) ^ (lane * kStride);
  }
  constexpr SectorMask kAllSectors = (1U << kSectorsPerLine) - 1;
  return differences == 0 ? std::optional<LineAccess>{{Address{start}, access.lanes, kAllSectors,
                                                       access.bytes == kStride}}
                          : std::nullopt;
}

}  // namespace

std::span<const LineAccess> coalesce(const isa::MemoryAccess& access, LineAccesses& buffer) {
  if (const std::optional<LineAccess> whole = as_one_line(access)) {
    buffer[0] = *whole;
    return {buffer.data(), 1};
  }
  LineAccess* end = buffer.data();
  std::uint64_t highest = 0;
  // It takes a run of lanes in one line at a time.
  for (isa::LaneMask left = access.lanes; left != 0;) {
    const isa::LaneMask before = left;
    const std::uint64_t start = access.addresses[isa::lowest_lane(left)] / kLineBytes * kLineBytes;
    unsigned sectors = 0;
    for (; left != 0; left &= left - 1) {
      const std::uint64_t offset = access.addresses[isa::lowest_lane(left)] - start;
      if (offset >= kLineBytes) {
        break;
      }
      sectors |= 1U << (offset / kSectorBytes);
    }
    // Addresses mostly ascend, and a line above all earlier ones needs no search.
    const auto is_it = [start](const LineAccess& known) { return known.line == Address{start}; };
    LineAccess* part = start > highest ? end : std::find_if(buffer.data(), end, is_it);
    if (part == end) {
      *end++ = {Address{start}, 0, 0};
    }
    part->lanes |= before ^ left;
    part->sectors |= static_cast<SectorMask>(sectors);
    highest = std::max(highest, start);
  }
  return {buffer.data(), end};
}

unsigned bank_passes(const isa::MemoryAccess& access) {
  return passes_in_groups(access, lanes_in_pass(access));
}

unsigned shared_load_passes(const isa::MemoryAccess& access) {
  const auto lanes_agree = [&](unsigned distance) {
    bool agree = true;
    isa::for_each_bit(access.lanes, [&](unsigned lane) {
      const unsigned other = lane ^ distance;
      agree &=
          (access.lanes >> other & 1) == 0 || access.addresses[other] == access.addresses[lane];
    });
    return agree;
  };
  const bool pairs_up = access.bytes > kBankBytes && (lanes_agree(1) || lanes_agree(2));
  return passes_in_groups(access, lanes_in_pass(access) * (pairs_up ? 2 : 1));
}

unsigned atomic_passes(const isa::MemoryAccess& access, unsigned fewest) {
  if (access.atomic.kind == isa::AtomicKind::Count) {
    return bank_passes(access);
  }
  std::array<unsigned, kBanks> lanes_at{};
  isa::for_each_bit(access.lanes, [&](unsigned lane) {
    ++lanes_at[access.addresses[lane] / kBankBytes % kBanks];
  });
  const unsigned turns = *std::max_element(lanes_at.begin(), lanes_at.end());
  return access.atomic.kind == isa::AtomicKind::CompareAndSwap ? fewest * turns
                                                               : std::max(fewest, turns);
}

unsigned tag_passes(std::span<const LineAccess> lines, unsigned tag_banks) {
  if (lines.size() == 1) {
    return 1;
  }
  std::array<std::uint8_t, kMostTagBanks> lines_at{};
  unsigned most = 0;
  for (const LineAccess& part : lines) {
    most = std::max<unsigned>(most, ++lines_at[tag_hash(line_number(part.line)) % tag_banks]);
  }
  return most;
}

}  // namespace weft
