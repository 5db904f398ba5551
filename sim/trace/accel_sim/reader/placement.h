// Where a traced process's addresses lie in the simulated GPU.
#pragma once

#include "sim/isa/instruction.h"
#include "sim/memory/address.h"

namespace weft::accel_sim {

/// The size of the windows of shared and local memory among generic addresses.
constexpr std::uint64_t kWindowBytes = (16_MiB).count();
constexpr std::uint64_t kGlobalBytes = (256_GiB).count();

/// Spreads regions that are whole multiples of kGlobalBytes apart, as simulated GPUs' memories
/// are. It keeps the first GPU's addresses, and the low 30 bits of any.
constexpr std::uint64_t folded(std::uint64_t address) {
  constexpr std::uint64_t kOddGap = (37_GiB).count();
  return address + (address - kFirstGpuWindow.value()) / kGlobalBytes * kOddGap;
}

/// Brings a folded address into a space, and aligns it.
class Placement {
 public:
  constexpr Placement(isa::Space space, unsigned alignment)
      : base_(space == isa::Space::Global ? kFirstGpuWindow.value() : 0),
        mask_((space == isa::Space::Global ? kGlobalBytes : kWindowBytes) - alignment) {}

  constexpr std::uint64_t operator()(std::uint64_t address) const {
    return base_ | (address & mask_);
  }

 private:
  std::uint64_t base_;
  std::uint64_t mask_;
};

}  // namespace weft::accel_sim
