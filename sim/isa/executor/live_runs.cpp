// The executor's loops over many instructions of one warp.
#include "sim/isa/executor/live_block.h"

namespace weft::isa {

Stretch LiveBlock::run(unsigned warp_index, const Instruction& next, const Leeway& leeway,
                       MemoryAccess& access) {
  if (watch_.in_trial()) [[unlikely]] {
    return BlockStream::run(warp_index, next, leeway, access);
  }
  Warp& warp = warps_[warp_index];
  unsigned steps = 0;
  for (const Instruction* instruction = &next;; instruction = code_ + warp.convergence.position()) {
    steps += run_arithmetic(warp, instruction, leeway.rough_clock);
    if (!leeway.admit(*instruction)) {
      return {steps, nullptr, {instruction, 0, Outcome::Continues}};
    }
    ++steps;
    const LaneMask lanes = warp.convergence.active() & warp.registers[instruction->guard];
    if (access_directly(warp, *instruction, lanes, leeway)) {
      continue;
    }
    const Step step = execute_beyond_registers(
        warp, *instruction, leeway.first_cycle + Cycles{steps - 1}, access, lanes);
    if (step.outcome != Outcome::Continues || access.has_bytes_to_move(*instruction, step.lanes) ||
        access.copy != nullptr || instruction->operation == Operation::Sleep) {
      return {steps, instruction, step};
    }
  }
}

// Arithmetic is unseen, and changes neither the path nor its lanes.
inline unsigned LiveBlock::run_arithmetic(Warp& warp, const Instruction*& next,
                                          RoughClock& rough_clock) {
  const LaneMask active = warp.convergence.active();
  unsigned count = 0;
  unsigned counted = 0;
  for (unsigned loading = rough_clock.loading(); next->compute != nullptr; ++count, ++next) {
    if ((next->control.wait_mask & loading) != 0) [[unlikely]] {
      rough_clock.time += count - std::exchange(counted, count);
      rough_clock.wait_for(next->control.wait_mask);
      loading = rough_clock.loading();
    }
    if (const LaneMask lanes = active & warp.registers[next->guard]; lanes != 0) {
      next->compute(warp.registers, *next, written_by(*next, lanes));
    }
  }
  rough_clock.time += count - counted;
  warp.convergence.advance(count);
  return count;
}

inline bool LiveBlock::access_directly(Warp& warp, const Instruction& instruction, LaneMask lanes,
                                       const Leeway& leeway) {
  const DirectAccess direct = direct_accesses_[warp.convergence.position()];
  if (direct == nullptr || lanes == 0 || observer_ != nullptr) {
    return false;
  }
  Registers& registers = warp.registers;
  lanes = written_by(instruction, lanes);
  if (instruction.space != Space::Global) {
    if (!direct(registers, instruction, lanes, own_bytes(instruction))) {
      return false;
    }
  } else {
    // The machine counts polls.
    if (leeway.memory == nullptr || instruction.scope == Scope::System) {
      return false;
    }
    const unsigned lane = lowest_lane(lanes);
    const std::uint64_t address = (std::uint64_t{registers[instruction.sources[1]][lane]} << 32 |
                                   registers[instruction.sources[0]][lane]) +
                                  common_address(registers, instruction, lanes);
    if (!direct(registers, instruction, lanes, places_.find(address, regions_, *leeway.memory))) {
      return false;
    }
    leeway.rough_clock.start_load(instruction);
  }
  warp.convergence.advance();
  return true;
}

const Instruction* LiveBlock::run_ahead(unsigned warp_index, unsigned held, Lead& lead) {
  if (observer_ != nullptr) {
    return nullptr;
  }
  Warp& warp = warps_[warp_index];
  Convergence& paths = warp.convergence;
  const Instruction* next = code_ + paths.position();
  if (watch_.is_trial_open()) [[unlikely]] {
    return next;
  }
  lead.refill([&](Lead::Entry& entry) {
    const Instruction& instruction = *next;
    if ((instruction.control.wait_mask & held) != 0 || !Lead::can_have(instruction)) {
      return false;
    }
    const LaneMask lanes = paths.active() & warp.registers[instruction.guard];
    if (instruction.compute != nullptr) {
      if (lanes != 0) {
        instruction.compute(warp.registers, instruction, written_by(instruction, lanes));
      }
      paths.advance();
      ++next;
    } else {
      instruction.operation == Operation::Branch
          ? take_branch(warp, instruction, lanes)
          : paths.mark(lanes, instruction.convergence_barrier);
      next = code_ + paths.position();
    }
    entry = {static_cast<std::uint8_t>(std::popcount(lanes) & 0x7f), next != &instruction + 1};
    return true;
  });
  return next;
}

}  // namespace weft::isa
