#include "sim/isa/live_block.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "sim/isa/architecture.h"

namespace weft::isa {
namespace {

unsigned lowest_lane(LaneMask lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }

void compute_addresses(const Registers& registers, const Instruction& instruction,
                       MemoryAccess& access) {
  const Lanes& low = registers[instruction.sources[0]];
  const std::uint64_t common = (std::uint64_t{registers[instruction.sources[3]][0]} << 32 |
                                registers[instruction.sources[2]][0]) +
                               static_cast<std::uint64_t>(instruction.offset);
  if (instruction.space == Space::Global) {
    const Lanes& high = registers[instruction.sources[1]];
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      access.addresses[lane] = (std::uint64_t{high[lane]} << 32 | low[lane]) + common;
    }
    return;
  }
  const unsigned shift = instruction.address_shift;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] = (low[lane] << shift) + static_cast<std::uint32_t>(common);
  }
}

/// Whether every lane's access is aligned and lies in the `size` bytes from `start`.
bool all_within(const MemoryAccess& access, std::uint64_t start, std::uint64_t size) {
  // Without branches: an offset outside the range sets the top bit of one of the two differences.
  const std::uint64_t last = size - access.bytes;
  std::uint64_t differences = last;
  std::uint64_t address_bits = 0;
  for_each_lane(access.lanes, [&](unsigned lane) {
    const std::uint64_t offset = access.addresses[lane] - start;
    differences |= offset | (last - offset);
    address_bits |= access.addresses[lane];
  });
  return differences >> 63 == 0 && (address_bits & (access.bytes - 1U)) == 0;
}

template <class Locate>
void move_now(const Instruction& instruction, MemoryAccess& access, Locate locate) {
  if (instruction.operation == Operation::Load) {
    access.load(access.lanes, locate);
  } else {
    access.store(access.lanes, locate);
  }
}

template <class T>
std::size_t hash_of_bytes(std::span<const T> items) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

}  // namespace

LiveBlock::LiveBlock(const LiveGrid& grid, std::uint64_t index)
    : grid_(grid),
      code_(grid.kernel().instructions().data()),
      coordinates_(grid.shape().grid.point(index)),
      local_bytes_(round_up(grid.kernel().listing().local_bytes, 16U)),
      rows_(std::size_t{grid.kernel().rows()} * grid.shape().warps_per_block()),
      watch_(grid.watch(), grid.memory().gpu(), grid, index) {
  const KernelListing& listing = grid.kernel().listing();
  const auto threads = static_cast<unsigned>(grid.shape().block.volume());
  const std::size_t rows = grid.kernel().rows();
  warps_.reserve(grid.shape().warps_per_block());
  for (unsigned first = 0; first < threads; first += kWarpSize) {
    const LaneMask lanes = kAllLanes >> (kWarpSize - std::min(kWarpSize, threads - first));
    const Registers registers(std::span{rows_}.subspan(warps_.size() * rows, rows),
                              grid.literals());
    warps_.push_back({registers, Convergence{lanes}, first});
  }
  shared_.resize(architecture(listing.architecture).shared_start + listing.shared_bytes +
                 grid.shape().dynamic_shared.count());
  local_.resize(local_bytes_ * threads);
}

Step LiveBlock::step(unsigned warp, Cycles clock, MemoryAccess& access) {
  if (watch_.in_trial()) [[unlikely]] {
    return execute_in_trial(warp, clock, access);
  }
  return execute(warp, clock, access);
}

Step LiveBlock::execute_in_trial(unsigned warp, Cycles clock, MemoryAccess& access) {
  const Instruction& instruction = code_[warps_[warp].convergence.position()];
  const bool writes_own_memory = instruction.access_bytes != 0 &&
                                 instruction.operation != Operation::Load &&
                                 instruction.space != Space::Global;
  const auto own_memory = [&] {
    return writes_own_memory
               ? hash_of_bytes<std::byte>(instruction.space == Space::Local ? local_ : shared_)
               : 0;
  };
  const std::size_t before = own_memory();
  const Step step = execute(warp, clock, access);
  if (own_memory() != before) {
    watch_.note_progress();
  }
  watch_.observe(warp, instruction, step, access, [&] { return hash_of_warp(warp); });
  return step;
}

std::size_t LiveBlock::hash_of_warp(unsigned warp) const {
  const std::size_t rows = grid_.kernel().rows();
  std::size_t hash =
      hash_of_bytes(std::span{rows_}.subspan(warp * rows, rows).subspan(kFirstRegisterRow));
  for (std::uint8_t predicate = 0; predicate < kTruePredicate; ++predicate) {
    boost::hash_combine(hash, warps_[warp].registers[Predicate{predicate}]);
  }
  boost::hash_combine(hash, warps_[warp].convergence.hash());
  return hash;
}

inline Step LiveBlock::execute(unsigned warp_index, Cycles clock, MemoryAccess& access) {
  Warp& warp = warps_[warp_index];
  const Instruction& instruction = code_[warp.convergence.position()];
  const LaneMask lanes = warp.convergence.active() & warp.registers[instruction.guard];
  const LaneMask written = instruction.modifiers.uniform && lanes != 0 ? kAllLanes : lanes;
  if (instruction.compute != nullptr) [[likely]] {
    if (lanes != 0) {
      instruction.compute(warp.registers, instruction, written);
    }
  } else if (instruction.access_bytes != 0) {
    access.lanes = lanes;
    if (lanes != 0) {
      access_memory(warp, instruction, access);
    }
  } else if (instruction.operation == Operation::ReadSpecial) {
    read_special(warp, instruction, written, clock);
  } else if (instruction.operation == Operation::Sleep) {
    access.nanoseconds =
        lanes == 0 ? 0 : warp.registers[instruction.sources[0]][lowest_lane(lanes)];
  } else {
    const Outcome outcome = control(warp, instruction, lanes);
    if (outcome == Outcome::Stuck) {
      throw LimitError(
          fmt::format("deadlock: {}: threads of one warp wait for each other at different barriers",
                      grid_.kernel().describe(instruction)));
    }
    watch_.note_outcome(warp_index, instruction, outcome);
    return {code_ + warp.convergence.position(), lanes, outcome};
  }
  warp.convergence.advance();
  return {&instruction + 1, lanes, Outcome::Continues};
}

Outcome LiveBlock::control(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Convergence& paths = warp.convergence;
  const LaneMask leaving = lanes & warp.registers[instruction.predicates[0]];
  switch (instruction.operation) {
    case Operation::Exit: return paths.exit(leaving);
    case Operation::Converge: return paths.converge(lanes, instruction.selector);
    case Operation::Barrier: return paths.wait_for_block(lanes);
    case Operation::Branch:
      paths.branch(leaving, static_cast<std::uint32_t>(instruction.offset));
      break;
    case Operation::Return: jump_through_register(warp, instruction, leaving); break;
    case Operation::MarkConvergence: paths.mark(lanes, instruction.selector); break;
    case Operation::Yield: lanes != 0 ? paths.yield() : paths.advance(); break;
    default: paths.advance();  // Fences and cache control are the memory system's business.
  }
  return Outcome::Continues;
}

void LiveBlock::jump_through_register(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Lanes& offsets = warp.registers[instruction.sources[0]];
  LaneMask together = 0;
  std::uint32_t target = 0;
  // Every group but the last is diverted; the last one's branch ends the instruction.
  while (lanes != 0) {
    warp.convergence.divert(together, target);
    const std::uint32_t offset = offsets[lowest_lane(lanes)];
    target = static_cast<std::uint32_t>(instruction.offset) + offset / kInstructionBytes;
    if (offset % kInstructionBytes != 0 || target >= grid_.kernel().instructions().size()) {
      fault(warp, lowest_lane(lanes),
            fmt::format("returns to {:#x}, which is no instruction", offset));
    }
    together = 0;
    for_each_bit(lanes,
                 [&](unsigned lane) { together |= offsets[lane] == offset ? 1U << lane : 0; });
    lanes &= ~together;
  }
  warp.convergence.branch(together, target);
}

void LiveBlock::read_special(Warp& warp, const Instruction& instruction, LaneMask lanes,
                             Cycles clock) const {
  Lanes& low = warp.registers.row(instruction.result);
  Lanes& high = warp.registers.row(instruction.result_high);
  const auto fill = [&](auto value_of) {
    for_each_lane(lanes, [&](unsigned lane) {
      const std::uint64_t value = value_of(lane);
      low[lane] = static_cast<std::uint32_t>(value);
      high[lane] = static_cast<std::uint32_t>(value >> 32);
    });
  };
  const auto fill_all = [&](std::uint64_t value) { fill([=](unsigned) { return value; }); };
  const Dim3 shape = grid_.shape().block;
  const unsigned first = warp.first_thread;
  switch (static_cast<SpecialRegister>(instruction.selector)) {
    case SpecialRegister::Zero: return fill_all(0);
    case SpecialRegister::Lane: return fill([](unsigned lane) { return lane; });
    case SpecialRegister::ThreadX:
      // Most blocks are one row, which needs no division.
      return first + kWarpSize <= shape.x
                 ? fill([=](unsigned lane) { return first + lane; })
                 : fill([=](unsigned lane) { return shape.point(first + lane).x; });
    case SpecialRegister::ThreadY:
      return fill([=](unsigned lane) { return shape.point(first + lane).y; });
    case SpecialRegister::ThreadZ:
      return fill([=](unsigned lane) { return shape.point(first + lane).z; });
    case SpecialRegister::BlockX: return fill_all(coordinates_.x);
    case SpecialRegister::BlockY: return fill_all(coordinates_.y);
    case SpecialRegister::BlockZ: return fill_all(coordinates_.z);
    case SpecialRegister::Clock: return fill_all(static_cast<std::uint64_t>(clock.count()));
  }
}

void LiveBlock::access_memory(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  compute_addresses(warp.registers, instruction, access);
  access.bytes = instruction.access_bytes;
  access.sign_extends = instruction.modifiers.is_signed;
  const bool stores_zero =
      instruction.operation == Operation::Store && instruction.result == kDiscardRow;
  access.data = stores_zero ? zeros_.data() : &warp.registers.row(instruction.result);
  const auto& addresses = access.addresses;
  switch (instruction.space) {
    case Space::Global:
      instruction.operation == Operation::Atomic ? prepare_atomic(warp, instruction, access)
                                                 : place_global(warp, false, access);
      return;
    case Space::Shared:
      check_within(warp, access, shared_.size(), "shared");
      move_now(instruction, access,
               [&, base = shared_.data()](unsigned lane) { return base + addresses[lane]; });
      break;
    case Space::Local:
      check_within(warp, access, local_bytes_, "local");
      move_now(instruction, access, [&](unsigned lane) {
        return &local_[(warp.first_thread + lane) * local_bytes_ + addresses[lane]];
      });
      break;
    case Space::Constant: {
      const auto bank = grid_.constant_bank(instruction.selector);
      check_within(warp, access, bank.size(), "constant");
      access.load(access.lanes, [&](unsigned lane) { return &bank[addresses[lane]]; });
      break;
    }
  }
  access.data = nullptr;
}

void LiveBlock::prepare_atomic(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  access.atomic = {static_cast<AtomicKind>(instruction.selector), access.bytes,
                   instruction.modifiers.is_signed};
  for (std::size_t i = 0; i < access.atomic_rows.size(); ++i) {
    const Row row = instruction.atomic_rows[i];
    access.atomic_rows[i] = row == kDiscardRow ? zeros_.data() : &warp.registers.row(row);
  }
  const std::uint64_t& first = access.addresses[lowest_lane(access.lanes)];
  const bool waits = access.atomic.kind == AtomicKind::Maximum && (first & kWaitBit) != 0;
  if (waits) {
    access.atomic.kind = AtomicKind::Wait;
    for_each_bit(access.lanes, [&](unsigned lane) { access.addresses[lane] ^= kWaitBit; });
  }
  place_global(warp, !waits, access);
  if (waits) {
    watch_.note_wait(warp.first_thread / kWarpSize, instruction, Address{first});
  }
}

void LiveBlock::place_global(const Warp& warp, bool is_atomic, MemoryAccess& access) const {
  const auto usual = grid_.memory().nearest(Address{access.addresses[lowest_lane(access.lanes)]});
  if (!usual || !(is_atomic ? usual->atomic_obstacle : usual->obstacle).empty() ||
      !all_within(access, usual->allocation.start.value(), usual->allocation.size.count())) {
    for_each_bit(access.lanes, [&](unsigned lane) { place_lane(warp, is_atomic, access, lane); });
  } else if (const Bytes shift = usual->in_machine - usual->allocation.start; shift != 0_B) {
    for (std::uint64_t& address : access.addresses) {
      address += shift.count();
    }
  }
}

void LiveBlock::place_lane(const Warp& warp, bool is_atomic, MemoryAccess& access,
                           unsigned lane) const {
  const Address address{access.addresses[lane]};
  const auto region = grid_.memory().nearest(address);
  const Bytes offset = region ? address - region->allocation.start : 0_B;
  if (!region || !region->allocation.holds(address, Bytes{access.bytes})) {
    fault(warp, lane,
          fmt::format("out-of-bounds access of {} bytes at address {:#x} ({})", access.bytes,
                      address.value(),
                      region ? fmt::format("offset {} of an allocation of {} bytes", offset.count(),
                                           region->allocation.size.count())
                             : "in no allocation"));
  }
  if (const auto obstacle = is_atomic ? region->atomic_obstacle : region->obstacle;
      !obstacle.empty()) {
    fault(warp, lane, fmt::format("cannot reach address {:#x}: {}", address.value(), obstacle));
  }
  check_alignment(warp, access, lane);
  access.addresses[lane] = (region->in_machine + offset).value();
}

void LiveBlock::check_within(const Warp& warp, const MemoryAccess& access, std::size_t size,
                             std::string_view space) const {
  if (all_within(access, 0, size)) {
    return;
  }
  for_each_bit(access.lanes, [&](unsigned lane) {
    if (access.addresses[lane] + access.bytes > size) {
      fault(warp, lane,
            fmt::format("out-of-bounds access of {} bytes at {} address {:#x} (it ends at {:#x})",
                        access.bytes, space, access.addresses[lane], size));
    }
    check_alignment(warp, access, lane);
  });
}

void LiveBlock::check_alignment(const Warp& warp, const MemoryAccess& access, unsigned lane) const {
  if (access.addresses[lane] % access.bytes != 0) {
    fault(warp, lane,
          fmt::format("misaligned access of {} bytes at address {:#x}", access.bytes,
                      access.addresses[lane]));
  }
}

void LiveBlock::fault(const Warp& warp, unsigned lane, std::string_view problem) const {
  const Dim3 thread = grid_.shape().block.point(warp.first_thread + lane);
  throw KernelFault(fmt::format("{}, block ({}, {}, {}), thread ({}, {}, {}): {}",
                                grid_.kernel().describe(warp.convergence.position()),
                                coordinates_.x, coordinates_.y, coordinates_.z, thread.x, thread.y,
                                thread.z, problem));
}

}  // namespace weft::isa
