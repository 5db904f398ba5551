#include "models/memory/l1/known_patterns.h"

#include "sim/isa/warp/access_forms.h"
#include "sim/os/worker_pool.h"

namespace weft::known_patterns {
namespace {

enum class Use : std::uint8_t { None, Cache, Shared, SharedInPairs };

struct Pattern {
  isa::Lanes offsets;
  Use use = Use::None;
  std::uint8_t bytes = 0;
  unsigned bank_passes = 0;
  std::uint64_t origin = 0;
  std::size_t line_count = 0;
  LineAccesses lines;
};

/// Returns the one place that the pattern can have, and whether it is there. If not, it is now.
std::pair<Pattern&, bool> recall(const isa::AccessOutline& outline, Use use, std::uint8_t bytes) {
  constexpr unsigned kPlaceBits = 8;
  using Table = std::array<Pattern, 1U << kPlaceBits>;
  // One for each worker, whose SMs keep it in its cache. Kernels may still run as a program exits,
  // so it is never freed.
  static std::array<Table*, kMaxThreads> tables{};
  Table*& table = tables[WorkerPool::this_thread()];
  if (table == nullptr) [[unlikely]] {
    table = new Table();
  }
  const std::uint32_t hash =
      (outline.hash + bytes * 4U + static_cast<std::uint32_t>(use)) * 0x9e37'79b1;
  Pattern& pattern = (*table)[hash >> (32 - kPlaceBits)];
  if (outline.is_exact && pattern.use == use && pattern.bytes == bytes &&
      pattern.offsets == outline.offsets) {
    return {pattern, true};
  }
  pattern.offsets = outline.offsets;
  pattern.use = outline.is_exact ? use : Use::None;
  pattern.bytes = bytes;
  return {pattern, false};
}

bool is_run(const LineAccess& part, const isa::MemoryAccess& access) {
  const unsigned first = isa::lowest_lane(part.lanes);
  const auto count = static_cast<unsigned>(std::popcount(part.lanes));
  bool follow = count > 1 && part.lanes >> first == isa::first_lanes(count);
  for (unsigned lane = first + 1; follow && lane < first + count; ++lane) {
    follow = access.addresses[lane] == access.addresses[lane - 1] + access.bytes;
  }
  return follow;
}

}  // namespace

InCache in_cache(const isa::MemoryAccess& access, unsigned tag_banks, LineAccesses& buffer) {
  const std::uint64_t origin =
      access.addresses[isa::lowest_lane(access.lanes)] / kLineBytes * kLineBytes;
  isa::AccessOutline outline;
  isa::access_forms().outline(access, origin, outline);
  auto [pattern, is_known] = recall(outline, Use::Cache, access.bytes);
  if (!is_known) {
    pattern.origin = origin;
    pattern.line_count = coalesce(access, pattern.lines).size();
    pattern.bank_passes = pattern.line_count == 1 && access.bytes <= 4 ? 1 : bank_passes(access);
    for (LineAccess& part : std::span{pattern.lines}.first(pattern.line_count)) {
      part.is_run = is_run(part, access);
    }
  }
  const auto lines = std::span{buffer}.first(pattern.line_count);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    lines[index] = pattern.lines[index];
    lines[index].line = Address{lines[index].line.value() + (origin - pattern.origin)};
  }
  return {lines, std::max(pattern.bank_passes, tag_passes(lines, tag_banks))};
}

// Moving all lanes by whole items changes only which banks conflict.
unsigned in_shared(const isa::MemoryAccess& access, bool can_pair_up) {
  if (access.lanes == 0) {
    return 0;
  }
  isa::AccessOutline outline;
  isa::access_forms().outline(access, access.addresses[isa::lowest_lane(access.lanes)] / 4 * 4,
                              outline);
  if (outline.takes_banks_in_turn && access.bytes <= 4) {
    return 1;
  }
  auto [pattern, is_known] =
      recall(outline, can_pair_up ? Use::SharedInPairs : Use::Shared, access.bytes);
  if (!is_known) {
    pattern.bank_passes = can_pair_up ? shared_load_passes(access) : bank_passes(access);
  }
  return pattern.bank_passes;
}

}  // namespace weft::known_patterns
