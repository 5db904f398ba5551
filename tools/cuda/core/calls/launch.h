// Launching a kernel.
#pragma once

#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// As both of CUDA's APIs lay it out.
struct LaunchAttribute {
  /// `End` leaves room for those of later versions.
  enum class Id : unsigned {
    Ignore,
    Cooperative = 2,
    ClusterShape = 4,
    ProgrammaticEvent = 7,
    Priority = 8,
    CompletionEvent = 12,
    Carveout = 14,
    End = 32
  };

  Id id;
  alignas(8) std::array<int, 16> value;
};

struct LaunchConfig {
  isa::LaunchShape shape;
  Stream* stream;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
};

/// A whole call, not a part of one: a launch that the context turns away is reported too, as is one
/// without a config. `kernel` is its function on the host. `bad_shape` is as for `check_launch`.
Status launch_kernel(const void* kernel, const std::optional<LaunchConfig>& config,
                     void** arguments, Status bad_shape);

}  // namespace weft::cuda
