// The executor's accesses to the shared memory of other blocks of a cluster.
//
// Those blocks may run on other threads. So such an access becomes a copy, which the machine lands
// in each block that it reaches, and then finishes.
#include <fmt/format.h>

#include "sim/isa/executor/live_block.h"

namespace weft::isa {

LaneMask LiveBlock::lanes_elsewhere(const MemoryAccess& access, LaneMask among) const {
  LaneMask lanes = 0;
  for_each_bit(among, [&](unsigned lane) {
    lanes |= rank_in(access.addresses[lane]) != rank_ ? 1U << lane : 0;
  });
  return lanes;
}

bool LiveBlock::access_in_cluster(Warp& warp, const Instruction& instruction,
                                  MemoryAccess& access) {
  access.lanes &= ~std::exchange(warp.lanes_sent, 0);
  const LaneMask elsewhere = lanes_elsewhere(access, lanes_in(Space::Shared, access));
  if (elsewhere == 0) {
    access_generic(warp, instruction, access);
    return true;
  }
  const MemoryAccess whole = access;
  // An access describes one space, so any global lanes have a step of their own.
  const LaneMask global = lanes_in(Space::Global, access);
  access.lanes &= ~elsewhere & ~global;
  access_generic(warp, instruction, access);
  access = whole;
  access.lanes = elsewhere;
  const bool exists = instruction.operation != Operation::Atomic ||
                      access.atomic.kind <= AtomicKind::CompareAndSwap;
  if (exists) {
    Copy& copy = send(warp, instruction, access);
    copy.result = instruction.operation != Operation::Store ? whole.target() : LoadTarget{};
    dispatch(copy, access);
  } else if (instruction.predicate_results[0] == kDiscardPredicate) {
    fault(warp, lowest_lane(elsewhere), "that memory does not have this atomic");
  }
  warp.registers.set_predicate(instruction.predicate_results[0], exists ? kAllLanes : 0, elsewhere);
  access.lanes = lanes_in(Space::Shared, whole);
  access.data = nullptr;
  warp.lanes_sent = global != 0 ? whole.lanes & ~global : 0;
  return global == 0;
}

// Each lane has an address and a barrier, as the two halves of a pair.
void LiveBlock::store_asynchronously(Warp& warp, const Instruction& instruction,
                                     MemoryAccess& access) {
  Copy& copy = send(warp, instruction, access);
  const Lanes& barriers = warp.registers[instruction.sources[1]];
  for_each_bit(access.lanes, [&](unsigned lane) {
    add_signal(warp, lane, copy, {barriers[lane], access.bytes}, access);
  });
  dispatch(copy, access);
}

void LiveBlock::arrive_elsewhere(Warp& warp, const Instruction& instruction, LaneMask lanes,
                                 MemoryAccess& access) {
  Copy& copy = new_copy(warp, access);
  copy.lanes = 0;
  copy.action = instruction.barrier_action;
  const Lanes& amounts = warp.registers[instruction.sources[4]];
  for_each_bit(lanes, [&](unsigned lane) {
    add_signal(warp, lane, copy,
               {static_cast<std::uint32_t>(access.addresses[lane]), amounts[lane]}, access);
  });
  dispatch(copy, access);
}

// The lanes' addresses are the targets, and `from` is the first lane's source.
void LiveBlock::copy_to_cluster(Warp& warp, const Instruction& instruction, std::uint32_t from,
                                std::uint32_t barrier, MemoryAccess& access) {
  std::array<Lanes, 4> items;
  MemoryAccess source{{}, access.lanes, access.bytes, false, items.data()};
  for_each_bit(source.lanes, [&](unsigned lane) {
    source.addresses[lane] = offset_of(from) + lane * source.bytes;
  });
  reach_shared(warp, source);
  forms_.load_checked(source, {0, shared_});
  access.data = items.data();
  access.atomic_rows = {items.data(), items.data()};
  Copy& copy = send(warp, instruction, access);
  const auto bytes = static_cast<std::uint32_t>(std::popcount(access.lanes)) * access.bytes;
  add_signal(warp, 0, copy, {barrier, bytes}, access);
  access.atomic_rows = {};
  access.data = nullptr;
  if (!is_on_sm_) {
    land(copy);
    access.copy = nullptr;
  }
}

LiveBlock::Copy& LiveBlock::send(const Warp& warp, const Instruction& instruction,
                                 MemoryAccess& access) {
  const bool is_atomic = instruction.operation == Operation::Atomic;
  const Lanes* operands = is_atomic ? access.atomic_rows[0] : access.data;
  const auto rows = divide_up<unsigned>(access.bytes, 4);
  Copy& copy = new_copy(warp, access);
  copy.is_access = true;
  copy.atomic = access.atomic;
  copy.sign_extends = access.sign_extends;
  if (instruction.operation != Operation::Load) {
    std::copy_n(operands, rows, copy.data.begin());
  }
  if (is_atomic) {
    copy.expected.assign(access.atomic_rows[1], access.atomic_rows[1] + rows);
  }
  for_each_bit(access.lanes, [&](unsigned lane) {
    copy.targets[lane] = static_cast<std::uint32_t>(access.addresses[lane]);
    reach_cluster(warp, lane, copy.targets[lane], access.bytes, access);
  });
  return copy;
}

void LiveBlock::dispatch(Copy& copy, MemoryAccess& access) {
  access.data = nullptr;
  if (access.peers == 0 || !is_on_sm_) {
    land(copy);
    access.copy = nullptr;
  } else {
    land_in(copy, rank_);
  }
}

void LiveBlock::add_signal(const Warp& warp, unsigned lane, Copy& copy, Copy::Signal signal,
                           MemoryAccess& access) const {
  reach_cluster(warp, lane, signal.barrier, sizeof(std::uint64_t), access);
  copy.signals.push_back(signal);
}

void LiveBlock::reach_cluster(const Warp& warp, unsigned lane, std::uint32_t address,
                              unsigned bytes, MemoryAccess& access) const {
  const unsigned rank = rank_in(address);
  const std::uint32_t offset = address % kClusterStride;
  if (rank >= cluster_->size()) {
    fault(warp, lane,
          fmt::format("shared address {:#x} lies in block {} of a cluster of {}", address, rank,
                      cluster_->size()));
  }
  if (offset + bytes > shared_.size()) {
    fault(warp, lane,
          fmt::format("out-of-bounds access of {} bytes at shared address {:#x} of block {} of "
                      "the cluster (it ends at {:#x})",
                      bytes, offset, rank, shared_.size()),
          rank == rank_ ? ThreadFault::Kind::IllegalAddress : ThreadFault::Kind::Other);
  }
  if (offset % bytes != 0) {
    fault(warp, lane, fmt::format("misaligned access of {} bytes at address {:#x}", bytes, address),
          ThreadFault::Kind::MisalignedAddress);
  }
  access.peers |= static_cast<BlockMask>(rank != rank_ ? 1U << rank : 0);
}

void LiveBlock::perform(Copy& copy, LaneMask lanes, std::byte* memory) {
  MemoryAccess access{.addresses = {},
                      .lanes = lanes,
                      .bytes = static_cast<std::uint8_t>(copy.bytes),
                      .sign_extends = copy.sign_extends,
                      .data = copy.data.data(),
                      .atomic = copy.atomic,
                      .atomic_rows = {copy.data.data(), copy.expected.data()}};
  for_each_bit(
      lanes, [&](unsigned lane) { access.addresses[lane] = copy.targets[lane] % kClusterStride; });
  const auto locate = [&](unsigned lane) { return memory + access.addresses[lane]; };
  switch (copy.instruction->operation) {
    case Operation::Load: return access.target().load(lanes, locate);
    case Operation::Store: return access.store(lanes, locate);
    default: return apply_shared_atomic(*copy.instruction, access, memory);
  }
}

// A card ends the kernel. Here a block's end may come sooner than there, so it is only a finding.
void LiveBlock::report_ended_block(const Copy& copy, std::uint32_t address) const {
  report(grid_.context().on_stray,
         {static_cast<std::uint32_t>(copy.instruction - code_), coordinates_, copy.first_thread,
          Space::Shared, Address{address % kClusterStride}, Bytes{copy.bytes}, grid_.own_shared(),
          true});
}

}  // namespace weft::isa
