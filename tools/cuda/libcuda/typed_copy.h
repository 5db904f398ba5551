// The driver's descriptions of copies in two and three dimensions, which a graph's node has too.
#pragma once

#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {

/// Where one side is. Its type says which of the others counts.
struct TypedPlace {
  /// `CUmemorytype`.
  enum class Type : unsigned { Host = 1, Device, Array, Unified };

  Type type;
  const void* on_host;
  const void* on_device;
  const Array* array;
};

/// `CUDA_MEMCPY3D`, and `CUDA_MEMCPY3D_PEER`, which has the contexts.
struct TypedVolumeCopy {
  struct Side {
    Volume position;
    std::size_t level;
    TypedPlace place;
    GpuContext* context;
    std::size_t pitch;
    std::size_t height;
  };

  Side from;
  Side to;
  Volume volume;
};

/// `CUDA_MEMCPY2D`.
struct TypedPlaneCopy {
  struct Side {
    std::size_t column;
    std::size_t row;
    TypedPlace place;
    std::size_t pitch;
  };

  Side from;
  Side to;
  std::size_t width;
  std::size_t height;

  [[nodiscard]] TypedVolumeCopy as_volume() const;
};

/// Throws CallFailure.
work::Copy untyped(Context& cuda, const TypedVolumeCopy& copy);
TypedVolumeCopy typed(const work::Copy& copy);

}  // namespace weft::cuda::libcuda
