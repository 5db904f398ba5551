#include "models/gpu/sm/constant_cache.h"

#include "sim/core/schema.h"

namespace weft {
namespace {

constexpr std::uint64_t kConstantLineBytes = 64;
constexpr std::uint64_t kLinesInFetch = 4;
constexpr std::uint64_t kLinesInBank = (64_KiB).count() / kConstantLineBytes;

}  // namespace

void ConstantCache::Params::describe(Schema& schema) {
  const Range<Cycles> latency{0_cycles, 100'000_cycles};
  schema.number("interval", interval, {1_cycles, 1024_cycles},
                "Between two of an SM's constant addresses; lanes that differ take turns");
  schema.number("size", size, {64_B, 1_MiB}, "Of the SM's cache, in lines of 64 bytes");
  schema.number("miss_latency", miss_latency, latency, "What a miss in it adds");
  schema.number("cold_latency", cold_latency, latency,
                "What a launch's first use of each 256 bytes adds to that");
}

ConstantCache::ConstantCache(const Params& params)
    : params_(params), lines_(params.size.count() / kConstantLineBytes) {}

Cycles ConstantCache::load(unsigned bank, const isa::MemoryAccess& access, Cycles cycle) {
  Cycles last = cycle;
  for (isa::LaneMask left = access.lanes; left != 0;) {
    const std::uint64_t address = access.addresses[isa::lowest_lane(left)];
    isa::LaneMask same = 0;
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      same |= access.addresses[lane] == address ? 1U << lane : 0;
    }
    left &= ~same;
    const Cycles start = std::max(free_, cycle);
    free_ = start + params_.interval;
    // A launch brings its own arguments along.
    last = std::max(last, bank == 0 ? start : ready_at(bank, address, start));
  }
  return last;
}

Cycles ConstantCache::ready_at(unsigned bank, std::uint64_t address, Cycles cycle) {
  const std::uint64_t tag = bank * kLinesInBank + address / kConstantLineBytes % kLinesInBank;
  Line& line = lines_[tag % lines_.size()];
  if (line.tag != tag) {
    const Cycles fetched =
        fetched_.try_emplace(tag / kLinesInFetch, cycle + params_.cold_latency).first->second;
    line = {tag, std::max(cycle, fetched) + params_.miss_latency};
  }
  return std::max(cycle, line.ready);
}

void ConstantCache::invalidate() {
  if (!fetched_.empty()) {
    fetched_.clear();
    std::fill(lines_.begin(), lines_.end(), Line{});
  }
}

}  // namespace weft
