// Just enough of CUDA for clang-tidy to parse the kernels, since it cannot read the headers of
// current toolkits.
#pragma once

#include <cstddef>

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((launch_bounds(threads)))
#define __grid_constant__

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};
extern const __device__ uint4 threadIdx, blockIdx, blockDim, gridDim;

__device__ long long clock64();
__device__ unsigned min(unsigned, unsigned);
__device__ unsigned max(unsigned, unsigned);
__device__ void __nanosleep(unsigned);
__device__ unsigned __byte_perm(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned);
__device__ void* __cvta_global_to_generic(std::size_t);
__device__ std::size_t __cvta_generic_to_shared(const void*);
__device__ uint4 __ldcg(const uint4*);
__device__ void __stcg(uint4*, uint4);
__device__ void __threadfence();
__device__ void __threadfence_system();
