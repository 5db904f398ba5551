#pragma once

namespace cooperative_groups {

struct Grid {
  __device__ unsigned thread_rank() const;
  __device__ unsigned size() const;
  __device__ void sync() const;
};

__device__ Grid this_grid();

}  // namespace cooperative_groups
