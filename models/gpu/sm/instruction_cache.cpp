#include "models/gpu/sm/instruction_cache.h"

#include "sim/core/schema.h"

namespace weft {

void InstructionCache::Params::describe(Schema& schema) {
  schema.number("size", size, {128_B, 1_GiB}, "The longest code that an SM runs at full speed");
  schema.number("line", line, {16_B, 4_KiB}, "What one fetch from the L2 brings");
  schema.number("miss_interval", miss_interval, {1_cycles, 100'000_cycles},
                "Between two such fetches");
}

Cycles InstructionCache::fetch(const isa::Kernel& kernel, const isa::Instruction& instruction,
                               Cycles wanted) {
  const std::size_t line_bytes = params_.line.count();
  const auto index = static_cast<std::size_t>(&instruction - kernel.instructions().data());
  const std::size_t place = index * isa::kInstructionBytes / line_bytes;
  lines_.resize(std::max(lines_.size(), place + 1));
  Line& line = lines_[place];
  if (line.evicted_by <= fills_) {
    last_fill_ = std::max(wanted, last_fill_ + params_.miss_interval);
    line = {++fills_ + params_.size.count() / line_bytes, last_fill_};
  }
  return std::max(wanted, line.ready);
}

}  // namespace weft
