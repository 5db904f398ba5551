// What all probes share. Each thread writes what it saw to its own part of `out`. No result may
// depend on timing, on where memory lies, or on the architecture.
#pragma once

#include <cstdint>

#include "tools/lab/silicon/probe_layout.h"

using std::uint32_t;
using std::uint64_t;
using namespace weft::silicon;

#define PROBE(name) extern "C" __global__ void name(const uint32_t* in, uint32_t* out)

/// Writes the result of some PTX, which has up to three 32-bit sources.
#define SHOW(ptx, a, b, c)                                                  \
  {                                                                         \
    uint32_t shown;                                                         \
    asm volatile("" ptx : "=r"(shown) : "r"(a), "r"(b), "r"(c) : "memory"); \
    *out++ = shown;                                                         \
  }

inline __device__ unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// Moves `out` to this thread's part, and returns the thread's own four words of input.
inline __device__ uint4 enter(const uint32_t* in, uint32_t*& out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = block * kProbeBlockThreads + thread_in_block();
  out += std::size_t{thread} * kProbeOutputWords;
  return reinterpret_cast<const uint4*>(in)[thread];
}

inline __device__ uint64_t pair_of(uint32_t high, uint32_t low) {
  return uint64_t{high} << 32 | low;
}

inline __device__ void show_pair(uint32_t*& out, uint64_t value) {
  *out++ = static_cast<uint32_t>(value);
  *out++ = static_cast<uint32_t>(value >> 32);
}

inline __device__ uint32_t shared_address(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}
