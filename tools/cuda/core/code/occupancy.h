// How many of a kernel's blocks an SM holds, by the rules of NVIDIA's occupancy calculator.
#pragma once

#include "tools/cuda/core/code/modules.h"

namespace weft::cuda {

class Occupancy {
 public:
  /// The carve-out that counts is the launch's, or else the kernel's, or else that of the kernel's
  /// cache preference, or else that of the GPU's. Both references must outlive it.
  Occupancy(const Function& function, unsigned barriers, const DeviceInfo& device,
            CachePreference of_gpu, std::optional<unsigned> of_launch = std::nullopt);

  /// What CUDA promises. Zero if the kernel cannot be launched like this.
  [[nodiscard]] unsigned resident_blocks(const isa::LaunchShape& shape) const;
  /// What each of so many resident blocks can have. Like CUDA's, this answer overlooks the shared
  /// memory that the driver reserves.
  [[nodiscard]] Bytes dynamic_shared_for(unsigned blocks) const;
  /// The shape with what the GPU must know to keep to these rules.
  [[nodiscard]] isa::LaunchShape applied_to(isa::LaunchShape shape) const;

 private:
  /// The preferred size, or the next that holds one such block.
  [[nodiscard]] Bytes carveout_for(Bytes block) const;
  /// As its barriers and its clusters allow.
  [[nodiscard]] unsigned most_blocks(const isa::LaunchShape& shape) const;

  const Function& function_;
  unsigned barriers_;
  const DeviceInfo& device_;
  std::optional<unsigned> percent_;
};

}  // namespace weft::cuda
