#include "sim/functional/functional_block.h"

#include <utility>

#include "sim/functional/functional_access.h"
#include "sim/isa/warp/texel_access.h"
#include "sim/memory/host_bytes.h"

namespace weft {
namespace {

// Accesses of system scope are mostly polls, which are in vain until another block has had a turn.
constexpr unsigned kPollsPerTurn = 16;

}  // namespace

FunctionalBlock::FunctionalBlock(isa::Grid& grid, std::uint64_t index, unsigned partition,
                                 const Pace& pace, AddressSpace& memory)
    : stream_(grid.start_block(index)),
      partition_(partition),
      pace_(pace),
      memory_(memory),
      warps_(grid.shape().warps_per_block()),
      barrier_(grid.shape().warps_per_block(),
               grid.shape().cluster ? grid.shape().cluster_blocks() : 0) {
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    warps_[warp].next = stream_->first(warp, grid.kernel());
  }
}

std::uint64_t FunctionalBlock::take_turn(Cycles clock, std::vector<Touch>* touches, Beats most) {
  Turn turn{{}, clock, touches};
  Beats time = now();
  const Beats end = time == kNever ? 0 : time + std::min(most, pace_.turn_of_block(time));
  for (; time < end && turn.polls < kPollsPerTurn; time = now()) {
    const Beats lead = pace_.lead_of_warp(time - std::min(time, last_barrier_));
    const Beats round_end = warps_.size() == 1 ? end : std::min(end, time + lead);
    // Those that a barrier frees start level, in a round of their own.
    for (unsigned warp = 0; warp < warps_.size() && !run_warp(warp, round_end, turn);) {
      ++warp;
    }
  }
  return static_cast<std::uint64_t>((turn.clock - clock).count());
}

std::optional<isa::ClusterBarrier::News> FunctionalBlock::share_with_cluster() {
  stream_->land_copies();
  return barrier_.cluster().take_news();
}

Beats FunctionalBlock::now() const {
  Beats slowest = kNever;
  for (const Warp& warp : warps_) {
    slowest =
        warp.state == isa::Outcome::Continues ? std::min(slowest, warp.rough_clock.time) : slowest;
  }
  return slowest;
}

bool FunctionalBlock::run_warp(unsigned index, Beats end, Turn& turn) {
  Warp& warp = warps_[index];
  AddressSpace* const memory = turn.touches == nullptr ? &memory_ : nullptr;
  while (warp.state == isa::Outcome::Continues) {
    end = turn.polls < kPollsPerTurn ? end : 0;
    const auto [steps, last, step] = stream_->run(
        index, *warp.next, {warp.rough_clock, std::min(end, copies_land_), turn.clock, memory},
        turn.access);
    turn.clock += Cycles{steps};
    warp.next = step.next;
    if (std::exchange(turn.access.copy, nullptr) != nullptr) {
      copies_land_ = std::min(copies_land_, warp.rough_clock.time + isa::RoughClock::kLoad);
    }
    if (step.outcome != isa::Outcome::Continues) {
      return stop_at_barrier(index, step);
    }
    if (last != nullptr) {
      complete(*last, step.lanes, turn, warp);
    } else if (warp.rough_clock.time < end) {
      copies_land_ = kNever;
      stream_->land_copies();
    } else {
      break;
    }
  }
  return false;
}

void FunctionalBlock::complete(const isa::Instruction& instruction, isa::LaneMask lanes, Turn& turn,
                               Warp& warp) {
  if (instruction.operation == isa::Operation::Sleep) {
    warp.rough_clock.time += Pace::sleep(turn.access.nanoseconds);
  } else if (lanes != 0 && traits_of(instruction.unit).uses_texture_unit) {
    move_texels(instruction, turn, warp);
  } else if (lanes != 0) {
    if (turn.touches != nullptr) {
      note_touches(instruction, turn.access, warp.rough_clock.time, *turn.touches);
    }
    if (turn.access.has_bytes_to_move(instruction, lanes)) {
      move_data(instruction, turn.access);
      warp.rough_clock.start_load(instruction);
      turn.polls += instruction.scope == isa::Scope::System ? 1 : 0;
    }
  }
}

bool FunctionalBlock::stop_at_barrier(unsigned index, const isa::Step& step) {
  warps_[index].state =
      step.outcome == isa::Outcome::Arrives ? isa::Outcome::Continues : step.outcome;
  return release(barrier_.note(index, step.outcome, step.barrier), warps_[index].rough_clock.time);
}

bool FunctionalBlock::release(isa::WarpMask freed, Beats time) {
  if (freed == 0) {
    return false;
  }
  stream_->resume(freed);
  last_barrier_ = time;
  isa::for_each_bit(freed, [&](unsigned warp) {
    last_barrier_ = std::max(last_barrier_, warps_[warp].rough_clock.time);
  });
  isa::for_each_bit(freed, [&](unsigned warp) {
    warps_[warp].state = isa::Outcome::Continues;
    warps_[warp].rough_clock.time = last_barrier_;
  });
  return true;
}

void FunctionalBlock::note_touches(const isa::Instruction& instruction,
                                   const isa::MemoryAccess& access, Beats time,
                                   std::vector<Touch>& touches) const {
  if (!is_cached(instruction.unit) || instruction.access_bytes == 0 || access.lanes == 0 ||
      access.space(instruction) != isa::Space::Global) {
    return;
  }
  const Touch::Kind kind =
      instruction.operation == isa::Operation::Load ? Touch::Kind::Read : Touch::Kind::Write;
  const auto sm_bit = static_cast<std::uint8_t>(1U << partition_);
  std::uint64_t line = access.addresses[isa::lowest_lane(access.lanes)] / kLineBytes;
  unsigned sectors = 0;
  const auto end_line = [&] {
    touches.push_back({line_address(line), static_cast<SectorMask>(std::exchange(sectors, 0)), kind,
                       sm_bit, static_cast<float>(time)});
  };
  isa::for_each_bit(access.lanes, [&](unsigned lane) {
    const std::uint64_t address = access.addresses[lane];
    if (address / kLineBytes != line) {
      end_line();
      line = address / kLineBytes;
    }
    sectors |= 1U << (address % kLineBytes / kSectorBytes);
  });
  end_line();
}

void FunctionalBlock::move_texels(const isa::Instruction& instruction, Turn& turn, Warp& warp) {
  const isa::TexelAccess* texels = turn.access.texels;
  turn.access.data = nullptr;
  for (const isa::MemoryAccess& piece : texels != nullptr
                                            ? std::span<const isa::MemoryAccess>{texels->pieces}
                                            : std::span<const isa::MemoryAccess>{&turn.access, 1}) {
    if (turn.touches != nullptr) {
      note_touches(instruction, piece, warp.rough_clock.time, *turn.touches);
    }
    if (piece.data != nullptr) {
      move_data(instruction, piece);
    }
  }
  if (texels != nullptr && texels->filter != nullptr) {
    texels->filter->finish();
  }
  warp.rough_clock.start_load(instruction);
}

inline void FunctionalBlock::move_data(const isa::Instruction& instruction,
                                       const isa::MemoryAccess& access) {
  if (instruction.operation != isa::Operation::Atomic) {
    const auto [start, bytes] =
        memory_.run_around(Address{access.addresses[isa::lowest_lane(access.lanes)]});
    const auto move =
        instruction.operation == isa::Operation::Load ? forms_.load_within : forms_.store_within;
    if (!is_in_other_process(Address::of(bytes.data())) && move(access, {start.value(), bytes})) {
      return;
    }
  }
  access_at_once(instruction, access, memory_);
}

}  // namespace weft
