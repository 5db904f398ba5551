// The executor's asynchronous copies.
//
// To the machine a copy is an ordinary global access, whose registers are a buffer. It moves the
// bytes in its own time, and then has the copy land, whatever the warp is doing by then.
#include "sim/isa/executor/live_block.h"

namespace weft::isa {

void LiveBlock::start_copy(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  Copy& copy = new_copy(access);
  access.lanes &= warp.registers[instruction.predicates[0]];
  const Lanes& own = warp.registers[instruction.sources[4]];
  const Lanes& common = warp.registers[instruction.sources[5]];
  for_each_bit(copy.lanes, [&](unsigned lane) {
    copy.targets[lane] =
        own[lane] + common[lane] + static_cast<std::uint32_t>(instruction.copy_offset);
  });
  for_each_bit(access.lanes, [&](unsigned lane) {
    // With .ZFILL, the address's lowest bits say how many bytes at the end are not read.
    const auto left_out = static_cast<unsigned>(
        instruction.modifiers.fills ? access.addresses[lane] % access.bytes : 0);
    access.addresses[lane] -= left_out;
    copy.kept_bytes[lane] = access.bytes - left_out;
  });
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
  access.lanes = static_cast<LaneMask>((std::uint64_t{1} << items) - 1);
  if (items == 0) {
    return true;
  }
  Copy& copy = new_copy(access);
  for (unsigned lane = 0; lane < items; ++lane) {
    const std::uint32_t offset = done + lane * access.bytes;
    access.addresses[lane] = (std::uint64_t{word(3)} << 32 | word(2)) + offset;
    copy.targets[lane] = word(4) + offset;
    copy.kept_bytes[lane] = access.bytes;
  }
  if (instruction.destination == Destination::SharedInBulk) {
    const std::uint32_t barrier = word(5);
    check_within(warp, {{barrier}, 1, sizeof(std::uint64_t)}, shared_.size(), "shared");
    copy.barriers = {barrier};
    copy.amount = items * access.bytes;
    access.phase = copy.phase = phase_at(barrier, parity_of(barrier_state(barrier)));
    read_from_global(warp, copy, access);
    if (observer_ != nullptr) {
      observer_->on_bulk_copy(warp.index(), instruction, barrier);
    }
  } else {
    write_to_global(warp, instruction, copy, access);
  }
  const std::uint32_t now_done = done + items * access.bytes;
  warp.bulk_bytes_done = now_done == total ? 0 : now_done;
  return now_done == total;
}

LiveBlock::Copy& LiveBlock::new_copy(MemoryAccess& access) {
  Copy& copy = copies_.emplace_back();
  copy.block = this;
  copy.entry = std::prev(copies_.end());
  copy.lanes = access.lanes;
  copy.bytes = access.bytes;
  access.data = copy.data.data();
  access.copy = &copy;
  access.phase = BarrierPhase::None;
  watch_.note_progress();
  return copy;
}

void LiveBlock::read_from_global(const Warp& warp, Copy& copy, MemoryAccess& access) {
  check_shared_side(warp, copy, &access);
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
                       [&](unsigned lane) { return &shared_[copy.targets[lane]]; });
  const bool reduces = instruction.operation == Operation::Atomic;
  if (reduces) {
    // An item fills two rows at most, and the old values that nobody wants go to the others.
    access.atomic_rows[0] = std::exchange(access.data, &copy.data[2]);
  }
  place_global(warp, reduces, access);
}

void LiveBlock::check_shared_side(const Warp& warp, const Copy& copy, const MemoryAccess* source) {
  MemoryAccess checked{{}, copy.lanes, static_cast<std::uint8_t>(copy.bytes)};
  std::ranges::copy(copy.targets, checked.addresses.begin());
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
  for_each_bit(copy.lanes, [&](unsigned lane) {
    const std::array words{copy.data[0][lane], copy.data[1][lane], copy.data[2][lane],
                           copy.data[3][lane]};
    std::byte* target = &shared_[copy.targets[lane]];
    std::memset(target, 0, copy.bytes);
    std::memcpy(target, words.data(), copy.kept_bytes[lane]);
  });
  for (const std::uint32_t barrier : copy.barriers) {
    set_barrier_state(barrier, after_action(barrier_state(barrier), copy.action, copy.amount));
  }
  watch_.note_progress();
  copies_.erase(copy.entry);
}

void LiveBlock::land_copies() {
  while (!copies_.empty()) {
    land(copies_.front());
  }
}

void LiveBlock::await_copies() {
  if (!machine_lands_copies_) {
    land_copies();
  }
}

}  // namespace weft::isa
