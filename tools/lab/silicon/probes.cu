// Kernels that exercise what a single instruction cannot: memory, warps, barriers and control flow.
#include "tools/lab/silicon/probes/accesses.cuh"
#include "tools/lab/silicon/probes/atomics.cuh"
#include "tools/lab/silicon/probes/barriers.cuh"
#include "tools/lab/silicon/probes/control.cuh"
#include "tools/lab/silicon/probes/copies.cuh"
#include "tools/lab/silicon/probes/numbers.cuh"
#include "tools/lab/silicon/probes/warps.cuh"

// The recorder overwrites these two with forms that the compiler does not emit on demand. They
// only have to be long enough, and to own registers, shared memory and a stack.
#define ROOM_FOR(name)                                              \
  PROBE(name) {                                                     \
    __shared__ volatile uint32_t shared[1024];                      \
    volatile uint32_t local[64];                                    \
    uint32_t values[32];                                            \
    _Pragma("unroll") for (unsigned i = 0; i < 32; ++i) {           \
      local[in[i] % 64] = values[i] = shared[in[i]];                \
    }                                                               \
    _Pragma("unroll") for (unsigned i = 0; i < 32; ++i) {           \
      shared[i] = out[i] = values[31 - i] + local[in[i + 32] % 64]; \
    }                                                               \
  }
ROOM_FOR(written_addresses)
ROOM_FOR(written_branches)
