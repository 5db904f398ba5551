#include "sim/functional/functional_access.h"

#include "sim/isa/semantics/host_atomics.h"
#include "sim/isa/semantics/joined_words.h"
#include "sim/isa/warp/access_forms.h"
#include "sim/memory/host_bytes.h"

namespace weft {
namespace {

class LaneAccess {
 public:
  LaneAccess(const isa::Instruction& instruction, const isa::MemoryAccess& access,
             AddressSpace& memory)
      : instruction_(instruction), access_(access), memory_(memory) {}

  /// For lanes whose bytes `locate` finds in this process.
  void in_place(isa::LaneMask lanes, auto locate) const {
    if (instruction_.operation == isa::Operation::Load) {
      access_.target().load(lanes, locate);
    } else if (instruction_.operation != isa::Operation::Atomic) {
      access_.store(lanes, locate);
    } else {
      const auto apply =
          instruction_.scope == isa::Scope::System ? isa::apply_beside_host : isa::apply;
      isa::for_each_bit(lanes, [&](unsigned lane) {
        const auto [old, changed] =
            apply(access_.atomic, access_.atomic_operands(lane), locate(lane));
        access_.target().return_old(lane, old);
        memory_.atomic_changes += changed ? 1 : 0;
      });
    }
  }

  void in_several_gpus(unsigned lane) const {
    isa::JoinedWords joined(access_.atomic);
    memory_.multicast().for_each_target(address_of(lane), [&](Address target) {
      if (access_.atomic.joins != isa::Joining::None &&
          instruction_.operation == isa::Operation::Atomic) {
        joined.add(memory_.at(target));
        access_.target().return_old(lane, joined.value());
      } else {
        in_place(1U << lane, [&](unsigned) { return memory_.at(target); });
      }
    });
  }

  /// Serves all of the lanes that lie in the first one's line, and returns those.
  [[nodiscard]] isa::LaneMask in_other_process(isa::LaneMask lanes) const {
    const Address start = round_down(address_of(isa::lowest_lane(lanes)), Bytes{kLineBytes});
    const auto offset_of = [&](unsigned lane) { return (address_of(lane) - start).count(); };
    isa::LaneMask served = 0;
    ByteMask touched;
    isa::for_each_bit(lanes, [&](unsigned lane) {
      if (offset_of(lane) < kLineBytes) {
        served |= 1U << lane;
        touched.add(static_cast<unsigned>(offset_of(lane)), access_.bytes);
      }
    });
    BorrowedLine line(memory_.host_bytes(start, Bytes{kLineBytes}));
    in_place(served, [&](unsigned lane) { return line.bytes().data() + offset_of(lane); });
    if (instruction_.operation != isa::Operation::Load) {
      line.give_back(touched);
    }
    return served;
  }

  [[nodiscard]] Address address_of(unsigned lane) const { return Address{access_.addresses[lane]}; }

 private:
  const isa::Instruction& instruction_;
  const isa::MemoryAccess& access_;
  AddressSpace& memory_;
};

}  // namespace

void access_at_once(const isa::Instruction& instruction, const isa::MemoryAccess& access,
                    AddressSpace& memory) {
  const LaneAccess move(instruction, access, memory);
  const Address first = move.address_of(isa::lowest_lane(access.lanes));
  if (is_gpu_address(first) &&
      isa::access_forms().all_within(access, window_of(*allocated_on(first)).value(),
                                     kMaxGpuMemory.count())) {
    SparseStore& store = memory.store_of(first);
    move.in_place(access.lanes, [&](unsigned lane) { return store.at(move.address_of(lane)); });
    return;
  }
  std::array<std::byte*, isa::kWarpSize> places{};
  isa::LaneMask at_hand = 0;
  isa::LaneMask elsewhere = 0;
  isa::for_each_bit(access.lanes, [&](unsigned lane) {
    if (is_multicast(move.address_of(lane))) [[unlikely]] {
      move.in_several_gpus(lane);
    } else {
      places[lane] = memory.at(move.address_of(lane));
      (is_in_other_process(Address::of(places[lane])) ? elsewhere : at_hand) |= 1U << lane;
    }
  });
  move.in_place(at_hand, [&](unsigned lane) { return places[lane]; });
  while (elsewhere != 0) {
    elsewhere &= ~move.in_other_process(elsewhere);
  }
}

}  // namespace weft
