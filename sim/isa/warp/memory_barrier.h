// The barriers that lie in shared memory (`mbarrier`, `cuda::barrier`): 64 bits each.
#pragma once

#include <cstdint>

#include "sim/isa/warp/memory_access.h"

namespace weft::isa {

/// What an instruction does to such a barrier. Its source gives the amount, where one is needed.
enum class BarrierAction : std::uint8_t {
  Arrive,
  ArriveSeveral,
  ArriveAndExpect,  ///< Also announces so many bytes of copies, for which the phase then waits.
  Expect,
  ExpectOne,
  Complete,  ///< So many bytes have been copied.
  CompleteOne,
  TestPhase,
  ArriveBeforeSm90,  ///< The word has another layout there.
};

/// The barrier's next state. Bit 63 is the parity of its phase.
std::uint64_t after_action(std::uint64_t state, BarrierAction action, std::uint32_t amount);
/// Makes later phases expect fewer arrivals: as many as the action brings.
std::uint64_t after_drop(std::uint64_t state, BarrierAction action, std::uint32_t amount);

constexpr bool parity_of(std::uint64_t state) { return state >> 63 != 0; }

/// A barrier's address leaves its lowest three bits free.
constexpr BarrierPhase phase_at(std::uint64_t address, bool parity) {
  return static_cast<BarrierPhase>(address + (parity ? 3 : 2));
}

}  // namespace weft::isa
