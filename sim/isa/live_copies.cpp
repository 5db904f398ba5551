// The executor's asynchronous copies, and the barriers in shared memory that can count them.
//
// A copy is a load into a buffer. Its data reach shared memory at the warp's next instruction that
// waits for copies, which cannot issue before they have arrived.
#include "sim/isa/live_block.h"
#include "sim/isa/memory_barrier.h"

namespace weft::isa {
namespace {

constexpr unsigned kBulkUnitBytes = 16;

/// Replaces a barrier's state, and returns the old one.
template <class Update>
std::uint64_t update_barrier(std::byte* word, Update update) {
  std::uint64_t old = 0;
  std::memcpy(&old, word, sizeof(old));
  const std::uint64_t updated = update(old);
  std::memcpy(word, &updated, sizeof(updated));
  return old;
}

}  // namespace

void LiveBlock::start_copy(Warp& warp, const Instruction& instruction, MemoryAccess& access) {
  auto copy = std::make_unique<Copy>();
  copy->lanes = access.lanes;
  access.lanes &= warp.registers[instruction.predicates[0]];
  const Lanes& own = warp.registers[instruction.sources[4]];
  const Lanes& common = warp.registers[instruction.sources[5]];
  for_each_bit(copy->lanes, [&](unsigned lane) {
    copy->targets[lane] =
        own[lane] + common[lane] + static_cast<std::uint32_t>(instruction.target_offset);
  });
  for_each_bit(access.lanes, [&](unsigned lane) {
    // With .ZFILL, the address's lowest bits say how many bytes at the end are not read.
    const auto left_out = static_cast<unsigned>(
        instruction.modifiers.fills ? access.addresses[lane] % access.bytes : 0);
    access.addresses[lane] -= left_out;
    copy->kept_bytes[lane] = access.bytes - left_out;
  });
  queue_copy(warp, std::move(copy), access);
}

// The instruction runs once for each 32 units, which the lanes share out.
bool LiveBlock::continue_bulk_copy(Warp& warp, const Instruction& instruction,
                                   MemoryAccess& access) {
  const unsigned running = lowest_lane(warp.convergence.active());
  const auto word = [&](unsigned source) {
    return warp.registers[instruction.sources[source]][running];
  };
  const std::uint32_t total = (word(0) & 0xffff) * kBulkUnitBytes;
  const std::uint32_t done = warp.bulk_bytes_done;
  const unsigned units = std::min(kWarpSize, (total - done) / kBulkUnitBytes);
  auto copy = std::make_unique<Copy>();
  copy->barrier = word(5);
  copy->lanes = access.lanes = static_cast<LaneMask>((std::uint64_t{1} << units) - 1);
  for (unsigned lane = 0; lane < units; ++lane) {
    const std::uint32_t offset = done + lane * kBulkUnitBytes;
    access.addresses[lane] = (std::uint64_t{word(3)} << 32 | word(2)) + offset;
    copy->targets[lane] = word(4) + offset;
    copy->kept_bytes[lane] = kBulkUnitBytes;
  }
  check_within(warp, {{*copy->barrier}, 1, sizeof(std::uint64_t)}, shared_.size(), "shared");
  queue_copy(warp, std::move(copy), access);
  const std::uint32_t now_done = done + units * kBulkUnitBytes;
  warp.bulk_bytes_done = now_done == total ? 0 : now_done;
  return now_done == total;
}

void LiveBlock::queue_copy(Warp& warp, std::unique_ptr<Copy> copy, MemoryAccess& access) {
  MemoryAccess checked{{}, copy->lanes, access.bytes};
  std::ranges::copy(copy->targets, checked.addresses.begin());
  reach_shared(warp, checked);
  // Only the bytes that are kept must lie in the allocation.
  for_each_bit(access.lanes, [&](unsigned lane) {
    check_alignment(warp, access, lane);
    access.addresses[lane] += copy->kept_bytes[lane] - 1;
  });
  copy->bytes = std::exchange(access.bytes, 1);
  if (access.lanes != 0) {
    place_global(warp, false, access);
  }
  access.bytes = static_cast<std::uint8_t>(copy->bytes);
  for_each_bit(access.lanes,
               [&](unsigned lane) { access.addresses[lane] -= copy->kept_bytes[lane] - 1; });
  access.data = copy->data.data();
  warp.copies.push_back(std::move(copy));
  watch_.note_progress();
}

void LiveBlock::land_copies(Warp& warp) {
  for (const std::unique_ptr<Copy>& copy : warp.copies) {
    for_each_bit(copy->lanes, [&](unsigned lane) {
      const std::array words{copy->data[0][lane], copy->data[1][lane], copy->data[2][lane],
                             copy->data[3][lane]};
      std::byte* target = &shared_[copy->targets[lane]];
      std::memset(target, 0, copy->bytes);
      std::memcpy(target, words.data(), copy->kept_bytes[lane]);
    });
    if (copy->barrier) {
      const unsigned bytes = copy->bytes * static_cast<unsigned>(std::popcount(copy->lanes));
      update_barrier(&shared_[*copy->barrier],
                     [=](std::uint64_t state) { return after_copy(state, bytes); });
    }
    watch_.note_progress();
  }
  warp.copies.clear();
}

void LiveBlock::use_memory_barrier(Warp& warp, const Instruction& instruction,
                                   const MemoryAccess& access) {
  const auto action = static_cast<BarrierAction>(instruction.selector);
  const Lanes amounts = warp.registers[instruction.sources[4]];
  LaneMask phase_is_over = 0;
  for_each_bit(access.lanes, [&](unsigned lane) {
    const std::uint64_t old = update_barrier(
        &shared_[access.addresses[lane]],
        [&](std::uint64_t state) { return after_action(state, action, amounts[lane]); });
    access.target().return_old(lane, old);
    phase_is_over |= static_cast<LaneMask>(old >> 63 != amounts[lane] >> 31) << lane;
  });
  warp.registers.set_predicate(instruction.predicate_results[0], phase_is_over, access.lanes);
}

}  // namespace weft::isa
