// The barriers that lie in shared memory (`mbarrier`, `cuda::barrier`): 64 bits each.
#pragma once

#include <cstdint>

namespace weft::isa {

/// What an instruction does to such a barrier. Its source gives the amount, where one is needed.
enum class BarrierAction : std::uint8_t {
  Arrive,
  ArriveSeveral,
  ArriveAndExpect,  ///< Also announces so many bytes of copies, for which the phase then waits.
  Expect,
  ExpectOne,
  CompleteOne,
  TestPhase,
  ArriveBeforeSm90,  ///< The word has another layout there.
};

/// The barrier's next state. Bit 63 is the parity of its phase.
std::uint64_t after_action(std::uint64_t state, BarrierAction action, std::uint32_t amount);
std::uint64_t after_copy(std::uint64_t state, std::uint32_t bytes);

}  // namespace weft::isa
