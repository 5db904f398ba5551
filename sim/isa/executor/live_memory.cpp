// The executor's loads, stores and atomics.
#include <fmt/format.h>

#include "sim/isa/architecture.h"
#include "sim/isa/executor/live_block.h"

namespace weft::isa {
namespace {

// An H200 let a thread read this far above its stack, and any constant that was tried.
constexpr std::size_t kAboveStack = 576;
constexpr std::size_t kConstantAddresses = std::size_t{1} << 32;

std::string unmapped_text(Address address, unsigned bytes, const std::optional<Region>& before) {
  return fmt::format("out-of-bounds access of {} bytes at address {:#x} ({})", bytes,
                     address.value(),
                     before ? fmt::format("offset {} of an allocation of {} bytes",
                                          (address - before->allocation.start).count(),
                                          before->allocation.size.count())
                            : "in no allocation");
}

template <class Locate>
void move_now(const Instruction& instruction, MemoryAccess& access, Locate locate) {
  if (instruction.operation == Operation::Load) {
    access.target().load(access.lanes, locate);
  } else {
    access.store(access.lanes, locate);
  }
}

/// The compiler has a loop at hand for the atomics that a space does not have.
bool has_atomic(Space space, const Instruction& atomic) {
  const AtomicKind kind = atomic.atomic_kind;
  if (space == Space::Global) {
    return !atomic.modifiers.reports_success;
  }
  return space == Space::Shared && kind <= AtomicKind::CompareAndSwap &&
         (atomic.access_bytes == 4 || kind >= AtomicKind::Exchange);
}

}  // namespace

// Lanes take their turns upwards.
void LiveBlock::apply_shared_atomic(const Instruction& instruction, const MemoryAccess& access,
                                    std::byte* shared) {
  if (const AtomicKind kind = access.atomic.kind;
      access.bytes == 4 && (kind == AtomicKind::Add || kind == AtomicKind::Count)) {
    for_each_bit(access.lanes, [&](unsigned lane) {
      std::uint32_t old = 0;
      std::memcpy(&old, shared + access.addresses[lane], sizeof(old));
      const std::uint32_t sum =
          old + (kind == AtomicKind::Add ? (*access.atomic_rows[0])[lane] : 1);
      std::memcpy(shared + access.addresses[lane], &sum, sizeof(sum));
      (*access.data)[lane] = old;
    });
    return;
  }
  for_each_bit(access.lanes, [&](unsigned lane) {
    const AtomicOperands operands = access.atomic_operands(lane);
    const AtomicWord old = apply(access.atomic, operands, shared + access.addresses[lane]).old;
    const std::uint64_t success = old == operands.expected ? 1 : 0;
    access.target().return_old(lane, instruction.modifiers.reports_success ? success : old);
  });
}

LaneMask LiveBlock::lanes_in(Space space, const MemoryAccess& access) {
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    lanes |= static_cast<LaneMask>(space_of(access.addresses[lane]) == space) << lane;
  }
  return lanes & access.lanes;
}

inline void LiveBlock::compute_addresses(const Warp& warp, const Instruction& instruction,
                                         MemoryAccess& access) const {
  const Registers& registers = warp.registers;
  const Lanes& low = registers[instruction.sources[0]];
  const std::uint64_t common = common_address(registers, instruction, warp.convergence.active());
  if (instruction.space == Space::Global) {
    forms_.wide_addresses(low, registers[instruction.sources[1]], common, access);
  } else {
    forms_.narrow_addresses(low, instruction.address_shift, static_cast<std::uint32_t>(common),
                            access);
  }
}

inline void LiveBlock::describe_access(Warp& warp, const Instruction& instruction,
                                       MemoryAccess& access) const {
  compute_addresses(warp, instruction, access);
  access.bytes = instruction.access_bytes;
  access.sign_extends = instruction.modifiers.is_signed;
  access.data = instruction.operation == Operation::Store
                    ? warp.registers.stored(instruction.stored)
                    : &warp.registers.row(instruction.result);
}

PlacedBytes LiveBlock::own_bytes(const Instruction& instruction) const {
  if (instruction.space == Space::Shared) {
    const auto [start, size] = grid_.own_shared();
    // Compiled code has its block's rank in its shared addresses.
    return {start.value() + std::uint64_t{rank_} * kClusterStride,
            {shared_.data() + start.value(), size.count()}};
  }
  // No instruction stores a constant.
  const std::span<const std::byte> bank = grid_.constant_bank(instruction.constant_bank);
  return {0, {const_cast<std::byte*>(bank.data()), bank.size()}};
}

bool LiveBlock::access_plainly(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  const DirectAccess direct = direct_accesses_[warp.convergence.position()];
  if (direct == nullptr || observer_ != nullptr) {
    return false;
  }
  describe_access(warp, instruction, access);
  if (instruction.space != Space::Global) {
    access.data = nullptr;
    return direct(warp.registers, instruction, access.lanes, own_bytes(instruction));
  }
  place_global(warp, false, access);
  return true;
}

bool LiveBlock::access_memory(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  if (traits_of(instruction.unit).uses_texture_unit) [[unlikely]] {
    use_texture_unit(warp, instruction, access);
    return true;
  }
  describe_access(warp, instruction, access);
  if (instruction.operation == Operation::Atomic) {
    prepare_atomic(warp, instruction, access);
  }
  if (instruction.operation == Operation::UseMemoryBarrier) {
    return use_memory_barrier(warp, instruction, access);
  }
  if (instruction.is_bulk_copy()) {
    return instruction.tile_dimensions != 0 ? continue_tile(warp, instruction, access)
                                            : continue_bulk_copy(warp, instruction, access);
  }
  if (has_peers()) [[unlikely]] {
    if (instruction.modifiers.generic) {
      return access_in_cluster(warp, instruction, access);
    }
    if (instruction.space == Space::Shared && instruction.destination == Destination::Registers) {
      for (std::uint64_t& address : access.addresses) {
        address = offset_of(address);
      }
    }
  }
  if (instruction.destination != Destination::Registers) {
    instruction.destination == Destination::Shared
        ? start_copy(warp, instruction, access)
        : store_asynchronously(warp, instruction, access);
  } else if (instruction.modifiers.generic) {
    access_generic(warp, instruction, access);
  } else if (instruction.modifiers.moves_matrices) {
    move_matrices(warp, instruction, access);
  } else {
    access_space(warp, instruction, instruction.space, access);
  }
  return true;
}

void LiveBlock::access_space(Warp& warp, const Instruction& instruction, Space space,
                             MemoryAccess& access) {
  const bool is_atomic = instruction.operation == Operation::Atomic;
  switch (space) {
    case Space::Global:
      is_atomic ? place_atomic(warp, instruction, access) : place_global(warp, false, access);
      if (observer_ != nullptr) [[unlikely]] {
        observer_->on_global(warp.index(), instruction);
      }
      return;
    case Space::Shared:
      reach_shared(warp, access);
      if (is_atomic) {
        apply_shared_atomic(instruction, access, shared_.data());
      } else if (instruction.operation == Operation::Load) {
        forms_.load_checked(access, {0, shared_});
      } else {
        forms_.store_checked(access, {0, shared_});
      }
      break;
    case Space::Local: {
      const LaneMask lanes = drop_strays(warp, space, access, local_bytes_);
      move_now(instruction, access, [&](unsigned lane) {
        return &local_[(warp.first_thread + lane) * local_bytes_ + access.addresses[lane]];
      });
      access.lanes = lanes;
      break;
    }
    case Space::Constant: {
      const PlacedBytes bank = own_bytes(instruction);
      // The offset has 16 bits, so that of a bank's upper half is printed as negative.
      if (instruction.address_offset < 0) {
        for_each_bit(access.lanes, [&](unsigned lane) { access.addresses[lane] &= 0xffff; });
      }
      const LaneMask lanes = drop_strays(warp, space, access, bank.bytes.size());
      forms_.load_checked(access, bank);
      access.lanes = lanes;
      break;
    }
  }
  access.data = nullptr;
}

// Local and shared lanes are served here. `access` is left with the global ones, if there are any.
void LiveBlock::access_generic(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  const MemoryAccess whole = access;
  LaneMask served = 0;
  access.lanes = 0;
  for (const Space space : {Space::Local, Space::Shared, Space::Global}) {
    const LaneMask lanes = lanes_in(space, whole);
    if (lanes == 0) {
      continue;
    }
    if (instruction.operation == Operation::Atomic && !has_atomic(space, instruction)) {
      if (instruction.predicate_results[0] == kDiscardPredicate) {
        fault(warp, lowest_lane(lanes), "that memory does not have this atomic");
      }
      continue;
    }
    served |= access.lanes = lanes;
    access.data = whole.data;
    for (std::uint64_t& address : access.addresses) {
      address &= space == Space::Global ? ~std::uint64_t{0}
                                        : (space == Space::Shared ? offset_bits_ : ~0U);
    }
    access_space(warp, instruction, space, access);
    if (space != Space::Global) {
      access.addresses = whole.addresses;
    }
  }
  warp.registers.set_predicate(instruction.predicate_results[0], served, whole.lanes);
}

void LiveBlock::query_space(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  MemoryAccess access{{}, lanes};
  compute_addresses(warp, instruction, access);
  LaneMask found = lanes_in(instruction.queried_space, access);
  if (instruction.queried_space == Space::Shared && !instruction.modifiers.spans_cluster) {
    found &= ~lanes_elsewhere(access, found);
  }
  warp.registers.set_predicate(instruction.predicate_results[0], found, lanes);
}

void LiveBlock::prepare_atomic(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  access.atomic = {instruction.atomic_kind, access.bytes, instruction.modifiers.is_signed,
                   joining_of(instruction)};
  access.atomic_rows = {warp.registers.stored(instruction.stored),
                        warp.registers.stored(instruction.expected)};
}

void LiveBlock::place_atomic(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  const std::uint64_t& first = access.addresses[lowest_lane(access.lanes)];
  const bool waits = access.atomic.kind == AtomicKind::Maximum && (first & kWaitBit) != 0;
  if (waits) {
    access.atomic.kind = AtomicKind::Wait;
    for_each_bit(access.lanes, [&](unsigned lane) { access.addresses[lane] ^= kWaitBit; });
  }
  place_global(warp, !waits, access);
  if (waits) {
    watch_.note_wait(warp.index(), instruction, Address{first});
  }
  if (instruction.modifiers.joins) [[unlikely]] {
    for_each_bit(access.lanes, [&](unsigned lane) {
      if (!is_multicast(Address{access.addresses[lane]})) {
        fault(warp, lane,
              "multimem.ld_reduce needs an address at which a multicast object is mapped",
              ThreadFault::Kind::IllegalAddress);
      }
    });
  }
}

void LiveBlock::place_global(const Warp& warp, bool is_atomic, MemoryAccess& access) {
  const RegionCache::Entry* usual = regions_.find(access.addresses[lowest_lane(access.lanes)]);
  if (usual == nullptr || (is_atomic && !usual->takes_atomics) ||
      !forms_.all_within(access, usual->start, usual->size)) {
    read_parameters(warp, access);
    for_each_bit(access.lanes, [&](unsigned lane) { place_lane(warp, is_atomic, access, lane); });
  } else if (const std::uint64_t shift = usual->shift; shift != 0) {
    for (std::uint64_t& address : access.addresses) {
      address += shift;
    }
  }
}

void LiveBlock::read_parameters(const Warp& warp, MemoryAccess& access) const {
  const Instruction& instruction = code_[warp.convergence.position()];
  if (instruction.operation != Operation::Load ||
      instruction.destination != Destination::Registers) {
    return;
  }
  const std::span<const std::byte> bank = grid_.constant_bank(0);
  for_each_bit(access.lanes, [&](unsigned lane) {
    if (const std::uint64_t offset = access.addresses[lane] - kLaunchWindow; offset < bank.size()) {
      check_alignment(warp, access, lane);
      access.target().load(1U << lane, [&](unsigned) { return &bank[offset]; });
      access.lanes &= ~(1U << lane);
    }
  });
}

void LiveBlock::place_lane(const Warp& warp, bool is_atomic, MemoryAccess& access,
                           unsigned lane) const {
  const Address address{access.addresses[lane]};
  auto region = grid_.memory().nearest(address);
  const Instruction& instruction = code_[warp.convergence.position()];
  // Of a copy, only the last byte is asked after.
  const Bytes size{std::max(access.bytes, instruction.access_bytes)};
  const Allocation unit{Address{address.value() - address.value() % size.count()}, size};
  std::optional<Margin> margin;
  if (!region || !region->allocation.holds(address, Bytes{access.bytes})) {
    margin = grid_.memory().margin_at(unit, is_atomic || instruction.operation == Operation::Store);
    if (!margin) {
      fault(warp, lane, unmapped_text(address, access.bytes, region),
            ThreadFault::Kind::IllegalAddress);
    }
    region = margin->nearest;
  }
  if (const auto obstacle = is_atomic ? region->atomic_obstacle : region->obstacle;
      !obstacle.empty()) {
    fault(warp, lane, fmt::format("cannot reach address {:#x}: {}", address.value(), obstacle),
          ThreadFault::Kind::IllegalAddress);
  }
  check_alignment(warp, access, lane);
  if (margin) {
    report(grid_.context().on_stray,
           {warp.convergence.position(), coordinates_, warp.first_thread + lane, Space::Global,
            unit.start, size, region->allocation, margin->is_freed});
  }
  access.addresses[lane] = (margin ? margin->in_machine + (address - unit.start)
                                   : region->in_machine + (address - region->allocation.start))
                               .value();
}

void LiveBlock::reach_shared(const Warp& warp, const MemoryAccess& access) {
  const Allocation& own = grid_.own_shared();
  if (!forms_.all_within(access, own.start.value(), own.size.count())) [[unlikely]] {
    check_within(warp, access, shared_.size(), "shared");
    report_strays(warp, Space::Shared, access, own);
  }
  if (observer_ != nullptr) [[unlikely]] {
    observer_->on_shared(warp.index(), warp.convergence.active(),
                         code_[warp.convergence.position()], access, shared_);
  }
}

LaneMask LiveBlock::drop_strays(const Warp& warp, Space space, MemoryAccess& access,
                                std::size_t size) const {
  const LaneMask lanes = access.lanes;
  if (forms_.all_within(access, 0, size)) [[likely]] {
    return lanes;
  }
  const bool is_local = space == Space::Local;
  check_within(warp, access, is_local ? size + kAboveStack : kConstantAddresses,
               is_local ? "local" : "constant");
  const LaneMask strays = report_strays(warp, space, access, {{}, Bytes{size}});
  if (code_[warp.convergence.position()].operation == Operation::Load) {
    access.target().load(strays, [](unsigned) { return zero_rows.data(); });
  }
  access.lanes &= ~strays;
  return lanes;
}

LaneMask LiveBlock::report_strays(const Warp& warp, Space space, const MemoryAccess& access,
                                  const Allocation& own) const {
  LaneMask strays = 0;
  for_each_bit(access.lanes, [&](unsigned lane) {
    const Address address{access.addresses[lane]};
    if (!own.holds(address, Bytes{access.bytes})) {
      strays |= 1U << lane;
      report(grid_.context().on_stray,
             {warp.convergence.position(), coordinates_, warp.first_thread + lane, space, address,
              Bytes{access.bytes}, own});
    }
  });
  return strays;
}

void LiveBlock::check_within(const Warp& warp, const MemoryAccess& access, std::size_t size,
                             std::string_view space) const {
  if (forms_.all_within(access, 0, size)) {
    return;
  }
  for_each_bit(access.lanes, [&](unsigned lane) {
    if (access.addresses[lane] + access.bytes > size) {
      fault(warp, lane,
            fmt::format("out-of-bounds access of {} bytes at {} address {:#x} (it ends at {:#x})",
                        access.bytes, space, access.addresses[lane], size),
            ThreadFault::Kind::IllegalAddress);
    }
    check_alignment(warp, access, lane);
  });
}

void LiveBlock::check_alignment(const Warp& warp, const MemoryAccess& access, unsigned lane) const {
  if (access.addresses[lane] % access.bytes != 0) {
    fault(warp, lane,
          fmt::format("misaligned access of {} bytes at address {:#x}", access.bytes,
                      access.addresses[lane]),
          ThreadFault::Kind::MisalignedAddress);
  }
}

}  // namespace weft::isa
