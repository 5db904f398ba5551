#include "sim/functional/pace.h"

namespace weft {
namespace {

bool may_be_seen(const isa::Instruction& instruction, std::size_t index) {
  using enum isa::Operation;
  if (traits_of(instruction.operation).is_direct_branch) {
    return instruction.target <= index;
  }
  return instruction.operation == JumpThroughRegister || instruction.operation == EndCollective ||
         instruction.operation == CallByAddress || instruction.operation == MultiplyInGroup ||
         (instruction.access_bytes != 0 &&
          (instruction.space == isa::Space::Global || instruction.space == isa::Space::Shared));
}

/// Blocks that keep level are all alive at once, and local memory can make that gigabytes.
bool are_small_together(const isa::Kernel& kernel, const isa::LaunchShape& shape) {
  constexpr Bytes kMostLocalMemory = 64_MiB;
  const Bytes of_thread =
      Bytes{kernel.listing().local_bytes} + (kernel.has_stack_frames() ? 1_KiB : 0_B);
  return of_thread * shape.block.volume() * shape.grid.volume() <= kMostLocalMemory;
}

std::uint16_t one_more(std::uint16_t steps) {
  return static_cast<std::uint16_t>(std::min(steps + 1, 0xffff));
}

}  // namespace

Pace::Pace(const isa::Kernel& kernel, const isa::LaunchShape& shape, bool are_all_resident)
    : code_(Address::of(kernel.instructions().data())),
      runs_(kernel.instructions().size()),
      // Through global memory, nothing shorter than a load can be relied on.
      shortest_lead_(kernel.listing().shared_bytes != 0 || shape.dynamic_shared != 0_B ? kLoad / 4
                                                                                       : kLoad),
      keeps_blocks_level_(are_all_resident && shape.grid.volume() > 1 &&
                          are_small_together(kernel, shape)) {
  if (keeps_blocks_level_) {
    // The more warps there are, the less of them stays in the host's cache between turns.
    first_turn_ =
        std::clamp(shape.grid.volume() * shape.warps_per_block(), 4 * kLoad, kLongestTurn);
  }
  const std::vector<isa::Instruction>& code = kernel.instructions();
  unsigned of_loads = 0;
  for (const isa::Instruction& instruction : code) {
    if (instruction.access_bytes != 0 && instruction.space == isa::Space::Global) {
      of_loads |= 1U << instruction.control.write_scoreboard;
    }
    has_sleeps_ = has_sleeps_ || instruction.operation == isa::Operation::Sleep;
  }
  for (std::size_t index = code.size() - 1; index-- > 0;) {
    const isa::Operation operation = code[index].operation;
    const bool may_jump = traits_of(operation).steers || operation == isa::Operation::Sleep;
    const Runs after = may_jump ? Runs{0, 0} : runs_[index + 1];
    if (operation != isa::Operation::Sleep && (code[index + 1].control.wait_mask & of_loads) == 0) {
      runs_[index].unhindered = one_more(after.unhindered);
    }
    if (!may_be_seen(code[index], index)) {
      runs_[index].unseen = one_more(after.unseen);
    }
  }
}

}  // namespace weft
