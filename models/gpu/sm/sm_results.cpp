// When the results that scoreboards track are there.
#include "models/gpu/sm/sm.h"

namespace weft {

// The compiler's stall counts cover every other unit's latency.
void Sm::time_result(Warp& warp, const isa::Instruction& instruction, isa::LaneMask lanes,
                     Cycles cycle) {
  const isa::ControlBits control = instruction.control;
  const unsigned raised = 1U << control.write_scoreboard | 1U << control.read_scoreboard;
  warp.memory_scoreboards =
      static_cast<std::uint8_t>(is_cached(instruction.unit) ? warp.memory_scoreboards | raised
                                                            : warp.memory_scoreboards & ~raised);
  if (traits_of(instruction.unit).uses_load_store_unit && lanes != 0) {
    lsu_.issue(warp, instruction, cycle);
    next_message_ = std::min(next_message_, memory().next_event());
    update_memory_pipes(warp.sub_core, cycle);
    return;
  }
  if (traits_of(instruction.unit).uses_texture_unit && lanes != 0) {
    lsu_.access_texels(warp, instruction, cycle);
    next_message_ = std::min(next_message_, memory().next_event());
    sub_cores_[warp.sub_core].occupy(
        Pipe::Texture, std::max(cycle + 1_cycles, lsu_.texture().room_at(warp.sub_core)));
    update_memory_pipes(warp.sub_core, cycle);
    return;
  }
  warp.scoreboards.hold_until(control.write_scoreboard, end_of(warp, instruction, lanes, cycle));
  warp.scoreboards.hold_until(control.read_scoreboard, cycle + params_.lsu.operand_latency);
}

Cycles Sm::end_of(Warp& warp, const isa::Instruction& instruction, isa::LaneMask lanes,
                  Cycles cycle) {
  const Cycles latency = timing_of(instruction).latency;
  if (traits_of(instruction.unit).uses_load_store_unit) {
    return cross_pipeline(warp, instruction, 1, cycle) + params_.lsu.shared_latency;
  }
  if (instruction.unit == isa::Unit::Constant) {
    return (lanes != 0 ? constants_.load(instruction.constant_bank, lsu_.next_access(), cycle)
                       : cycle) +
           params_.constant_latency;
  }
  if (instruction.unit == isa::Unit::Tensor && lanes != 0) {
    return time_product(warp, instruction, cycle);
  }
  if (instruction.unit == isa::Unit::Special) {
    return latency + (instruction.modifiers.uniform
                          ? cycle + params_.special_uniform_latency
                          : cross_pipeline(warp, instruction, params_.lsu.special_passes, cycle));
  }
  switch (instruction.operation) {
    case isa::Operation::Reduce:
      sub_cores_[warp.sub_core].reopen(Pipe::Exchange, cycle + params_.reduce_interval);
      exchange_busy_.add(std::max(params_.reduce_interval - params_.exchange_interval, Cycles{}));
      return cycle + params_.reduce_latency;
    case isa::Operation::Shuffle: return cross_pipeline(warp, instruction, 1, cycle) + latency;
    case isa::Operation::CheckDivision: return cycle + latency + params_.check_latency;
    default: return cycle + latency;
  }
}

Cycles Sm::cross_pipeline(Warp& warp, const isa::Instruction& instruction, unsigned passes,
                          Cycles cycle) {
  if (passes == 0) {
    return cycle;
  }
  const Cycles start = lsu_.enter(warp, instruction, passes, cycle);
  update_memory_pipes(warp.sub_core, cycle);
  return start;
}

Cycles Sm::time_product(Warp& warp, const isa::Instruction& instruction, Cycles cycle) {
  if (const Cycles pause = tensor_.pause_before(instruction, cycle); pause != 0_cycles) {
    cycle += pause;
    warp.stall_end += pause;
    for (SubCore& sub_core : sub_cores_) {
      sub_core.pause_until(cycle);
    }
  }
  const TensorCores::Timing timing = tensor_.issue(warp, instruction, cycle);
  sub_cores_[warp.sub_core].occupy(Pipe::Tensor, timing.pipe_free);
  return timing.end;
}

void Sm::update_memory_pipes(unsigned sub_core, Cycles cycle) {
  const Cycles room = std::max(cycle + 1_cycles, lsu_.room_at(sub_core));
  sub_cores_[sub_core].occupy(Pipe::Memory, room);
  sub_cores_[sub_core].occupy(Pipe::GlobalMemory, room);
  if (memory().is_full()) {
    for (SubCore& each : sub_cores_) {
      each.occupy(Pipe::GlobalMemory, Cycles::never());
      each.occupy(Pipe::Texture, Cycles::never());
    }
  }
}

}  // namespace weft
