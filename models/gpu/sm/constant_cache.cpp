#include "models/gpu/sm/constant_cache.h"

#include "sim/core/schema.h"

namespace weft {
namespace {

constexpr Bytes kBankSize = 64_KiB;

}  // namespace

void ConstantCache::Params::describe(Schema& schema) {
  const Range<Cycles> latency{0_cycles, 100'000_cycles};
  schema.number("interval", interval, {1_cycles, 1024_cycles},
                "Between two of an SM's constant addresses; lanes that differ take turns");
  schema.number("size", size, {64_B, 1_MiB}, "Of the SM's cache");
  schema.number("line", line, {4_B, 4_KiB}, "Of each of its lines");
  schema.number("cold_lines", cold_lines, {1, 1024}, "Lines that come from the L2 together");
  schema.number("miss_latency", miss_latency, latency, "What a miss in it adds");
  schema.number("cold_latency", cold_latency, latency,
                "What a launch's first use of each such group adds to that");
}

void ConstantCache::Params::validate() const {
  if (line > size || !std::has_single_bit(line.count())) {
    throw SettingError("line", "use a power of two that is no more than the cache's size");
  }
}

ConstantCache::ConstantCache(const Params& params)
    : params_(params), lines_(params.size.count() / params.line.count()) {}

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
  const std::uint64_t tag =
      (kBankSize.count() * bank + address % kBankSize.count()) / params_.line.count();
  Line& line = lines_[tag % lines_.size()];
  if (line.tag != tag) {
    const Cycles fetched =
        fetched_.try_emplace(tag / params_.cold_lines, cycle + params_.cold_latency).first->second;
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
