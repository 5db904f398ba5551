#pragma once

#include <vector>

#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

/// The GPUs that CUDA_VISIBLE_DEVICES lets the program see, and the ordinals that it knows them by.
/// Where it sees none, all that need one throw CallFailure.
class VisibleDevices {
 public:
  explicit VisibleDevices(unsigned gpu_count);

  [[nodiscard]] int count() const;
  [[nodiscard]] GpuId gpu(int ordinal) const;
  [[nodiscard]] int ordinal_of(GpuId gpu) const;
  /// Gives the first to a thread that has chosen none.
  GpuId settle(ThreadState& thread) const;

 private:
  std::vector<GpuId> gpus_;
  Status failure_ = Status::NoDevice;
};

}  // namespace weft::cuda
