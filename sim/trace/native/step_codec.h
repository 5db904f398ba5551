#pragma once

#include <span>

#include "sim/isa/executor/grid.h"
#include "sim/trace/native/wire.h"

namespace weft::trace {

/// One warp's instruction stream as bytes. A step stores only what differs from the step before,
/// so most take one byte. An instance either encodes or decodes, from the warp's first step on.
class StepCodec {
 public:
  explicit StepCodec(std::span<const isa::Instruction> code) : code_(code) {}

  void encode(const isa::Step& step, const isa::MemoryAccess& access, Encoder& out);
  /// Throws Damaged.
  isa::Step decode(Decoder& in, isa::MemoryAccess& access);

  /// The instruction of the next step.
  [[nodiscard]] const isa::Instruction& next() const { return code_[position_]; }

 private:
  void encode_addresses(const isa::MemoryAccess& access, Encoder& out);
  void decode_addresses(Decoder& in, isa::MemoryAccess& access);

  std::span<const isa::Instruction> code_;
  std::size_t position_ = 0;
  isa::LaneMask lanes_ = isa::kAllLanes;
  std::array<std::uint64_t, 4> last_address_{};  ///< By address space.
};

}  // namespace weft::trace
