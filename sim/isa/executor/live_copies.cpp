// The executor's asynchronous copies.
//
// To the machine a copy is an ordinary global access, whose registers are a buffer. It moves the
// bytes in its own time, and then has the copy land, whatever the warp is doing by then.
#include <fmt/format.h>

#include "sim/isa/executor/live_block.h"

namespace weft::isa {
namespace {

/// Ties go to even, and subnormals stay.
std::uint32_t nearest_tf32(std::uint32_t single) {
  constexpr std::uint32_t kDropped = 0x1fff;
  const bool is_nan = (single & 0x7fff'ffff) > 0x7f80'0000;
  return (is_nan ? 0x7fff'ffff : single + kDropped / 2 + (single >> 13 & 1)) & ~kDropped;
}

}  // namespace

void LiveBlock::start_copy(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  Copy& copy = new_copy(warp, access);
  access.lanes &= warp.registers[instruction.predicates[0]];
  const Lanes& own = warp.registers[instruction.sources[4]];
  const Lanes& common = warp.registers[instruction.sources[5]];
  for_each_bit(copy.lanes, [&](unsigned lane) {
    copy.targets[lane] =
        rank_ * kClusterStride +
        offset_of(own[lane] + common[lane] + static_cast<std::uint32_t>(instruction.copy_offset));
  });
  for_each_bit(access.lanes, [&](unsigned lane) {
    // With .ZFILL, the address's lowest bits say how many bytes at the end are not read.
    const auto left_out = static_cast<unsigned>(
        instruction.modifiers.fills ? access.addresses[lane] % access.bytes : 0);
    access.addresses[lane] -= left_out;
    copy.kept_bytes[lane] = access.bytes - left_out;
  });
  check_shared_side(warp, copy, &access);
  read_from_global(warp, copy, access);
  if (access.lanes == 0) {
    land(copy);
  }
}

// The lanes share out the items of each piece.
bool LiveBlock::continue_bulk_copy(Warp& warp, const Instruction& instruction,
                                   MemoryAccess& access) {
  constexpr unsigned kSizeUnit = 16;
  const auto word = [&](unsigned source) { return warp.registers[instruction.sources[source]][0]; };
  const std::uint32_t total = (word(0) & 0xffff) * kSizeUnit;
  const std::uint32_t done = warp.bulk_bytes_done;
  const unsigned items = std::min(kWarpSize, (total - done) / access.bytes);
  access.lanes = first_lanes(items);
  if (items == 0) {
    return true;
  }
  const bool stays_in_cluster = instruction.destination == Destination::ClusterInBulk;
  const std::uint64_t first = stays_in_cluster ? word(4) : std::uint64_t{word(3)} << 32 | word(2);
  for (unsigned lane = 0; lane < items; ++lane) {
    access.addresses[lane] = first + done + std::uint64_t{lane} * access.bytes;
  }
  if (stays_in_cluster) {
    copy_to_cluster(warp, instruction, word(2) + done, word(5), access);
  } else {
    Copy& copy = new_copy(warp, access);
    for (unsigned lane = 0; lane < items; ++lane) {
      copy.targets[lane] = word(4) + done + lane * access.bytes;
      copy.kept_bytes[lane] = access.bytes;
    }
    instruction.operation == Operation::Load
        ? read_in_bulk(warp, instruction, word(5), copy, access)
        : write_to_global(warp, instruction, copy, access);
  }
  const std::uint32_t now_done = done + items * access.bytes;
  warp.bulk_bytes_done = now_done == total ? 0 : now_done;
  return now_done == total;
}

LiveBlock::Copy& LiveBlock::new_copy(const Warp& warp, MemoryAccess& access) {
  Copy& copy = copies_.emplace_back();
  copy.block = this;
  copy.instruction = &code_[warp.convergence.position()];
  copy.first_thread = warp.first_thread + lowest_lane(warp.convergence.active());
  copy.entry = std::prev(copies_.end());
  copy.lanes = access.lanes;
  copy.bytes = access.bytes;
  access.data = copy.data.data();
  access.copy = &copy;
  access.phase = BarrierPhase::None;
  watch_.note_progress();
  return copy;
}

// It lands in the block that its barrier's address names, or in those of a multicast.
void LiveBlock::read_in_bulk(Warp& warp, const Instruction& instruction, std::uint32_t barrier,
                             Copy& copy, MemoryAccess& access) {
  const unsigned lane = lowest_lane(warp.convergence.active());
  const auto bytes = static_cast<std::uint32_t>(std::popcount(copy.lanes)) * copy.bytes;
  add_signal(warp, lane, copy, {barrier, bytes}, access);
  copy.receivers = static_cast<BlockMask>(instruction.modifiers.spans_cluster
                                              ? warp.registers[instruction.sources[0]][0] >> 16
                                              : 1U << rank_in(barrier));
  if (copy.receivers == 0 || copy.receivers >> cluster_->size() != 0) {
    fault(warp, lane,
          fmt::format("it is multicast to the blocks {:#b} of a cluster of {}", copy.receivers,
                      cluster_->size()));
  }
  access.peers = static_cast<BlockMask>(copy.receivers & ~(1U << rank_));
  if (access.peers == copy.receivers) {
    for_each_bit(copy.lanes, [&](unsigned item) {
      reach_cluster(warp, lane, rank_ * kClusterStride + offset_of(copy.targets[item]), copy.bytes,
                    access);
    });
  } else {
    const std::uint32_t own = offset_of(barrier);
    access.phase = copy.phase = phase_at(own, parity_of(barrier_state(own)));
    check_shared_side(warp, copy, &access);
    if (observer_ != nullptr) {
      observer_->on_bulk_copy(warp.index(), instruction, own);
    }
  }
  read_from_global(warp, copy, access);
}

void LiveBlock::read_from_global(const Warp& warp, Copy& copy, MemoryAccess& access) {
  // Only the bytes that are kept must lie in the allocation.
  for_each_bit(access.lanes, [&](unsigned lane) {
    check_alignment(warp, access, lane);
    access.addresses[lane] += copy.kept_bytes[lane] - 1;
  });
  access.bytes = 1;
  if (access.lanes != 0) {
    place_global(warp, false, access);
  }
  access.bytes = static_cast<std::uint8_t>(copy.bytes);
  for_each_bit(access.lanes,
               [&](unsigned lane) { access.addresses[lane] -= copy.kept_bytes[lane] - 1; });
}

// It reads its source at once, since a program must leave that alone until the copy has ended.
void LiveBlock::write_to_global(Warp& warp, const Instruction& instruction, Copy& copy,
                                MemoryAccess& access) {
  check_shared_side(warp, copy, nullptr);
  access.target().load(std::exchange(copy.lanes, 0),
                       [&](unsigned lane) { return &shared_[offset_of(copy.targets[lane])]; });
  const bool reduces = instruction.operation == Operation::Atomic;
  if (reduces) {
    // An item fills two rows at most, and the old values that nobody wants go to the others.
    access.atomic_rows[0] = std::exchange(access.data, &copy.data[2]);
  }
  place_global(warp, reduces, access);
}

void LiveBlock::check_shared_side(const Warp& warp, const Copy& copy, const MemoryAccess* source) {
  MemoryAccess checked{{}, copy.lanes, static_cast<std::uint8_t>(copy.bytes)};
  std::ranges::transform(copy.targets, checked.addresses.begin(),
                         [&](std::uint32_t target) { return offset_of(target); });
  // The values are not there yet. An observer is shown where they come from instead.
  std::array<Lanes, 4> origins;
  if (observer_ != nullptr && source != nullptr) {
    for (unsigned word = 0; word < origins.size(); ++word) {
      for_each_bit(copy.lanes, [&](unsigned lane) {
        const bool is_read = (source->lanes >> lane & 1) != 0 && 4 * word < copy.kept_bytes[lane];
        origins[word][lane] =
            is_read ? static_cast<std::uint32_t>(source->addresses[lane]) + 4 * word + 1 : 0;
      });
    }
    checked.data = origins.data();
  }
  reach_shared(warp, checked);
}

void LiveBlock::land(Copy& copy) {
  for (unsigned rank = 0; rank < cluster_->size(); ++rank) {
    land_in(copy, rank);
  }
  finish(copy);
}

void LiveBlock::land_in(Copy& copy, unsigned rank) {
  ClusterMember& member = (*cluster_)[rank];
  const auto is_here = [&](std::uint32_t address) {
    return copy.receivers != 0 ? (copy.receivers >> rank & 1) != 0 : rank_in(address) == rank;
  };
  std::optional<std::uint32_t> reached;
  LaneMask lanes = 0;
  for_each_bit(copy.lanes,
               [&](unsigned lane) { lanes |= is_here(copy.targets[lane]) ? 1U << lane : 0; });
  if (lanes != 0) {
    reached = copy.targets[lowest_lane(lanes)];
    copy.is_access ? perform(copy, lanes, member.shared.data())
                   : write_items(copy, lanes, member.shared.data());
  }
  for (const auto [barrier, amount] : copy.signals) {
    if (is_here(barrier)) {
      reached = reached.value_or(barrier);
      std::byte* place = &member.shared[barrier % kClusterStride];
      std::uint64_t state = 0;
      std::memcpy(&state, place, sizeof(state));
      state = after_action(state, copy.action, amount);
      std::memcpy(place, &state, sizeof(state));
    }
  }
  if (rank == rank_) {
    copy.phase = BarrierPhase::None;
  } else if (reached && member.has_ended) {
    report_ended_block(copy, *reached);
  }
  watch_.note_progress();
}

void LiveBlock::write_items(const Copy& copy, LaneMask lanes, std::byte* memory) {
  std::array<std::uint16_t, 8> filling;
  filling.fill(copy.filler);
  for_each_bit(lanes, [&](unsigned lane) {
    std::array words{copy.data[0][lane], copy.data[1][lane], copy.data[2][lane],
                     copy.data[3][lane]};
    if (copy.rounds_to_tf32) {
      std::ranges::transform(words, words.begin(), nearest_tf32);
    }
    std::byte* target = memory + copy.targets[lane] % kClusterStride;
    if (copy.kept_bytes[lane] != copy.bytes) {
      std::memcpy(target, filling.data(), copy.bytes);
    }
    std::memcpy(target, words.data(), copy.kept_bytes[lane]);
  });
}

void LiveBlock::finish(Copy& copy) {
  for (unsigned row = 0; row < divide_up<unsigned>(copy.result.bytes, 4); ++row) {
    for_each_bit(copy.lanes,
                 [&](unsigned lane) { copy.result.data[row][lane] = copy.data[row][lane]; });
  }
  copies_.erase(copy.entry);
}

void LiveBlock::land_copies() {
  while (!copies_.empty()) {
    land(copies_.front());
  }
}

void LiveBlock::await_copies() {
  if (!is_on_sm_) {
    land_copies();
  }
}

}  // namespace weft::isa
