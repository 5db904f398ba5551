#include "sim/isa/executor/live_block.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "sim/isa/architecture.h"

namespace weft::isa {
namespace {

template <class T>
std::size_t hash_of_bytes(std::span<const T> items) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

}  // namespace

LiveBlock::LiveBlock(const LiveGrid& grid, std::uint64_t index,
                     std::shared_ptr<ClusterMemory> cluster, unsigned rank)
    : code_(grid.kernel().instructions().data()),
      direct_accesses_(grid.kernel().direct_accesses().data()),
      watch_(grid.watch(), grid.memory().gpu(), grid, index),
      grid_(grid),
      offset_bits_(cluster->size() > 1 ? kClusterStride - 1 : ~0U),
      rank_(rank),
      regions_(grid.memory()),
      places_(grid.memory()),
      coordinates_(grid.shape().grid.point(index)),
      local_bytes_(grid.local_bytes()),
      rows_(std::size_t{grid.kernel().rows()} * grid.shape().warps_per_block()),
      barriers_(grid.shape().warps_per_block()),
      live_warps_(first_lanes(grid.shape().warps_per_block())),
      cluster_(std::move(cluster)) {
  const auto threads = static_cast<unsigned>(grid.shape().block.volume());
  const std::size_t rows = grid.kernel().rows();
  const auto sm = static_cast<unsigned>(index % grid.context().sms);
  warps_.reserve(grid.shape().warps_per_block());
  for (unsigned first = 0; first < threads; first += kWarpSize) {
    const LaneMask lanes = first_lanes(std::min(kWarpSize, threads - first));
    warps_.emplace_back(rows_.part(warps_.size() * rows, rows), grid.literals(), lanes,
                        Seat{sm, first / kWarpSize});
  }
  (*cluster_)[rank].shared.resize(grid.shared_bytes());
  shared_ = (*cluster_)[rank].shared;
  local_.resize(local_bytes_ * threads);
}

Step LiveBlock::step(unsigned warp, Cycles clock, MemoryAccess& access) {
  if (watch_.in_trial()) [[unlikely]] {
    return execute_in_trial(warp, clock, access);
  }
  return execute(warp, clock, access);
}

WarpStorage LiveBlock::storage(unsigned warp) const {
  const std::size_t rows = grid_.kernel().rows();
  return {reinterpret_cast<const std::byte*>(&warps_[warp]), rows_.part(warp * rows, rows).data()};
}

Step LiveBlock::execute_in_trial(unsigned warp, Cycles clock, MemoryAccess& access) {
  const Instruction& instruction = code_[warps_[warp].convergence.position()];
  const bool writes_own_memory =
      instruction.access_bytes != 0 && instruction.operation != Operation::Load &&
      (instruction.space != Space::Global || instruction.modifiers.generic);
  const auto own_memory = [&] {
    return writes_own_memory ? hash_of_bytes<std::byte>(local_) ^ hash_of_bytes<std::byte>(shared_)
                             : 0;
  };
  const std::size_t before = own_memory();
  const Step step = execute(warp, clock, access);
  if (own_memory() != before || !copies_.empty()) {
    watch_.note_progress();
  }
  watch_.observe(warp, instruction, step, access, [&] { return hash_of_warp(warp); });
  return step;
}

std::size_t LiveBlock::hash_of_warp(unsigned warp) const {
  const std::size_t rows = grid_.kernel().rows();
  std::size_t hash = hash_of_bytes<Lanes>(rows_.part(warp * rows, rows).subspan(kFirstRegisterRow));
  for (std::uint8_t predicate = 0; predicate < kTruePredicate; ++predicate) {
    boost::hash_combine(hash, warps_[warp].registers[Predicate{predicate}]);
  }
  boost::hash_combine(hash, warps_[warp].convergence.hash());
  boost::hash_combine(hash, warps_[warp].asleep);
  return hash;
}

inline Step LiveBlock::execute(unsigned warp_index, Cycles clock, MemoryAccess& access) {
  Warp& warp = warps_[warp_index];
  const Instruction& instruction = code_[warp.convergence.position()];
  const LaneMask lanes = warp.convergence.active() & warp.registers[instruction.guard];
  if (instruction.compute == nullptr) {
    return execute_beyond_registers(warp, instruction, clock, access, lanes);
  }
  if (lanes != 0) {
    instruction.compute(warp.registers, instruction, written_by(instruction, lanes));
  }
  warp.convergence.advance();
  return {&instruction + 1, lanes, Outcome::Continues};
}

Step LiveBlock::execute_beyond_registers(Warp& warp, const Instruction& instruction, Cycles clock,
                                         MemoryAccess& access, LaneMask lanes) {
  const LaneMask written = lanes != 0 ? written_by(instruction, lanes) : 0;
  if (instruction.access_bytes != 0) {
    access.lanes = written;
    access.is_blank = false;
    access.peers = 0;
    if (lanes != 0 && !access_plainly(warp, instruction, access) &&
        !access_memory(warp, instruction, access)) {
      return {&instruction, access.lanes, Outcome::Continues};
    }
    lanes = access.lanes;
  } else if (instruction.operation == Operation::Branch && observer_ == nullptr) {
    take_branch(warp, instruction, lanes);
    return {code_ + warp.convergence.position(), lanes, Outcome::Continues};
  } else if (instruction.operation == Operation::QuerySpace) {
    query_space(warp, instruction, lanes);
  } else if (instruction.operation == Operation::ReadSpecial) {
    read_special(warp, instruction, written, clock);
  } else if (instruction.operation == Operation::Sleep) {
    access.nanoseconds = sleep(warp, instruction, lanes, clock);
    return observed(warp, instruction,
                    {code_ + warp.convergence.position(), lanes, Outcome::Continues});
  } else {
    return control(warp, instruction, lanes);
  }
  warp.convergence.advance();
  return {&instruction + 1, lanes, Outcome::Continues};
}

void LiveBlock::read_special(Warp& warp, const Instruction& instruction, LaneMask lanes,
                             Cycles clock) {
  Lanes& low = warp.registers.row(instruction.result);
  Lanes& high = warp.registers.row(instruction.result_high);
  const auto fill = [&](auto value_of) {
    for_each_lane(lanes,
                  [&](unsigned lane) { low[lane] = static_cast<std::uint32_t>(value_of(lane)); });
    for_each_lane(instruction.result_high != kDiscardRow ? lanes : 0, [&](unsigned lane) {
      high[lane] = static_cast<std::uint32_t>(std::uint64_t{value_of(lane)} >> 32);
    });
  };
  const auto fill_all = [&](std::uint64_t value) { fill([=](unsigned) { return value; }); };
  const Dim3 shape = grid_.shape().block;
  const unsigned first = warp.first_thread;
  const auto fill_along = [&](unsigned Dim3::*axis) {
    Dim3 thread = first + kWarpSize <= shape.x ? Dim3{first, 0, 0} : shape.point(first);
    if (thread.x + kWarpSize <= shape.x) {
      const unsigned step = axis == &Dim3::x ? 1 : 0;
      return fill([=, start = thread.*axis](unsigned lane) { return start + lane * step; });
    }
    std::array<unsigned, kWarpSize> values{};
    for (unsigned& value : values) {
      value = thread.*axis;
      if (++thread.x == shape.x) {
        thread =
            thread.y + 1 < shape.y ? Dim3{0, thread.y + 1, thread.z} : Dim3{0, 0, thread.z + 1};
      }
    }
    fill([&](unsigned lane) { return values[lane]; });
  };
  const SpecialRegister which = instruction.special_register;
  const auto cycles = static_cast<std::uint64_t>(clock.count());
  if (tells_time(which) && lanes != 0) {
    watch_.note_progress();
  }
  switch (which) {
    case SpecialRegister::Zero: return fill_all(0);
    case SpecialRegister::Lane: return fill([](unsigned lane) { return lane; });
    case SpecialRegister::ThreadX: return fill_along(&Dim3::x);
    case SpecialRegister::ThreadY: return fill_along(&Dim3::y);
    case SpecialRegister::ThreadZ: return fill_along(&Dim3::z);
    case SpecialRegister::BlockX: return fill_all(coordinates_.x);
    case SpecialRegister::BlockY: return fill_all(coordinates_.y);
    case SpecialRegister::BlockZ: return fill_all(coordinates_.z);
    case SpecialRegister::RankInCluster: return fill_all(rank_);
    case SpecialRegister::SameLane: return fill([](unsigned lane) { return 1U << lane; });
    case SpecialRegister::LowerLanes: return fill([](unsigned lane) { return ~(~0U << lane); });
    case SpecialRegister::LowerOrSameLanes:
      return fill([](unsigned lane) { return ~(~1U << lane); });
    case SpecialRegister::HigherLanes: return fill([](unsigned lane) { return ~1U << lane; });
    case SpecialRegister::HigherOrSameLanes: return fill([](unsigned lane) { return ~0U << lane; });
    case SpecialRegister::SharedWindowHigh: return fill_all(kSharedWindow >> 32);
    case SpecialRegister::SharedSize: return fill_all(grid_.allocated_shared_bytes());
    case SpecialRegister::Sm: return fill_all(warp.seat.sm);
    // The compiler takes these two from the second byte of a register that has other fields too.
    case SpecialRegister::WarpSlot: return fill_all(warp.seat.slot << 8);
    case SpecialRegister::WarpSlots: return fill_all(grid_.context().warps_per_sm << 8);
    case SpecialRegister::BarrierResult:
      warp.registers.set_predicate(instruction.predicate_results[0],
                                   warp.barrier_result != 0 ? kAllLanes : 0, lanes);
      return fill_all(warp.barrier_result);
    case SpecialRegister::Clock: return fill_all(cycles);
    case SpecialRegister::ClockHigh: return fill_all(cycles >> 32);
    case SpecialRegister::Nanoseconds: return fill_all(nanoseconds_at(clock));
    case SpecialRegister::NanosecondsHigh: return fill_all(nanoseconds_at(clock) >> 32);
  }
}

std::uint64_t LiveBlock::nanoseconds_at(Cycles clock) const {
  return static_cast<std::uint64_t>(static_cast<double>(clock.count()) * 1e9 /
                                    static_cast<double>(grid_.context().clock.count()));
}

void LiveBlock::fault(const Warp& warp, unsigned lane, std::string_view problem,
                      ThreadFault::Kind kind) const {
  const Dim3 thread = grid_.shape().block.point(warp.first_thread + lane);
  throw ThreadFault(
      kind, fmt::format("{}, block ({}, {}, {}), thread ({}, {}, {}): {}",
                        grid_.kernel().describe(warp.convergence.position()), coordinates_.x,
                        coordinates_.y, coordinates_.z, thread.x, thread.y, thread.z, problem));
}

}  // namespace weft::isa
