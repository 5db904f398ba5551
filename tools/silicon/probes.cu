// Kernels that exercise memory, special registers and control flow. Each thread writes what it saw
// to its own part of `out`. No result may depend on timing or on where memory lies.
#include <cstdint>

#include "tools/silicon/probe_layout.h"

using std::uint32_t;
using std::uint64_t;
using namespace weft::silicon;

#define PROBE(name) extern "C" __global__ void name(const uint32_t* in, uint32_t* out)

// Inline PTX, because the compiler would otherwise merge or widen the accesses.
#define LOAD(how, address)                                                        \
  {                                                                               \
    uint32_t value;                                                               \
    asm volatile("ld." how " %0, [%1];" : "=r"(value) : "l"(address) : "memory"); \
    *out++ = value;                                                               \
  }
#define LOAD_WIDE(how, address)                                                           \
  {                                                                                       \
    uint32_t v[6];                                                                        \
    asm volatile("ld." how ".v2.u32 {%0, %1}, [%6+8]; ld." how                            \
                 ".v4.u32 {%2, %3, %4, %5}, [%6+16];"                                     \
                 : "=r"(v[0]), "=r"(v[1]), "=r"(v[2]), "=r"(v[3]), "=r"(v[4]), "=r"(v[5]) \
                 : "l"(address)                                                           \
                 : "memory");                                                             \
    for (const uint32_t word : v) {                                                       \
      *out++ = word;                                                                      \
    }                                                                                     \
  }
#define LOAD_EVERY_SIZE(how, address) \
  LOAD(how ".u8", address + 33)       \
  LOAD(how ".s8", address + 39)       \
  LOAD(how ".u16", address + 42)      \
  LOAD(how ".s16", address - 2)       \
  LOAD(how ".u32", address - 12)      \
  LOAD_WIDE(how, address)
#define STORE(how, address, value) \
  asm volatile("st." how " [%0], %1;" ::"l"(address), "r"(value) : "memory");
// Writes parts of 48 bytes.
#define STORE_EVERY_SIZE(how, address, v)                           \
  STORE(how ".u8", address + 1, v.x)                                \
  STORE(how ".u16", address + 34, v.y)                              \
  STORE(how ".u32", address + 44, v.z)                              \
  asm volatile("st." how ".v2.u32 [%0+8], {%4, %1}; st." how        \
               ".v4.u32 [%0+16], {%1, %2, %3, %4};" ::"l"(address), \
               "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w)               \
               : "memory");

namespace {

__device__ unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// Moves `out` to this thread's part, and returns the thread's own four words of input.
__device__ uint4 enter(const uint32_t* in, uint32_t*& out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = block * kProbeBlockThreads + thread_in_block();
  out += thread * kProbeOutputWords;
  return reinterpret_cast<const uint4*>(in)[thread];
}

__device__ __noinline__ uint32_t scramble(uint32_t value, uint32_t rounds) {
#pragma unroll 1
  for (; rounds != 0; --rounds) {
    if (value % 8 == 0) {
      return value + rounds;
    }
    value = value * 0x9e3779b9 >> 3;
  }
  return value;
}

__device__ __noinline__ uint32_t scramble_twice(uint32_t value) {
  return scramble(value, value % 4) + scramble(~value, 3);
}

}  // namespace

__constant__ __align__(16) uint32_t constant_words[32] = {
    0x80ff7f01, 0x7f8081fe, 0xdeadbeef, 0x01234567, 0x89abcdef, 0xfedcba98, 0x76543210, 0xffff8000,
    0x8000ffff, 0x7fff0080, 0xa5c3e187, 0x5a3c1e78, 0x13579bdf, 0xeca86420, 0x0f1e2d3c, 0xf0e1d2c3,
    0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89,
    0x452821e6, 0x38d01377, 0xbe5466cf, 0x34e90c6c, 0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917};

PROBE(special_registers) {
  enter(in, out);
  const uint64_t before = clock64();
  uint32_t lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const uint32_t seen[]{lane,       threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x,
                        blockIdx.y, blockIdx.z,  blockDim.x,  blockDim.y,  blockDim.z,
                        gridDim.x,  gridDim.y,   gridDim.z};
  for (const uint32_t word : seen) {
    *out++ = word;
  }
  uint32_t low;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(low));
  const uint64_t after = clock64();
  *out++ = after > before;
  *out++ = low - static_cast<uint32_t>(before) <= after - before;
}

PROBE(global_loads) {
  const auto address = __cvta_generic_to_global(in) + 16 + (enter(in, out).x & 0xff0);
  LOAD_EVERY_SIZE("global", address)
  LOAD_EVERY_SIZE("global.nc", address + 64)
  LOAD_EVERY_SIZE("volatile.global", address + 128)
  LOAD_EVERY_SIZE("relaxed.gpu.global", address + 192)
  LOAD_EVERY_SIZE("relaxed.cta.global", address + 256)
}

PROBE(global_stores) {
  const uint4 own = enter(in, out);
  const auto address = __cvta_generic_to_global(out);
  STORE_EVERY_SIZE("global", address, own)
  STORE_EVERY_SIZE("volatile.global", address + 48, own)
  STORE_EVERY_SIZE("relaxed.gpu.global", address + 96, own)
  STORE_EVERY_SIZE("relaxed.cta.global", address + 144, own)
}

PROBE(shared_memory) {
  __shared__ uint4 rows[4 * kProbeBlockThreads];
  const uint4 own = enter(in, out);
  uint4* mine = &rows[4 * thread_in_block()];
  mine[0] = mine[1] = mine[2] = mine[3] = {own.w, own.z, own.y, own.x};
  STORE_EVERY_SIZE("shared", __cvta_generic_to_shared(mine + 1), own)
  __syncthreads();
  const auto address = __cvta_generic_to_shared(&rows[1 + own.x % 256]);
  LOAD_EVERY_SIZE("shared", address)
  *out++ = rows[blockIdx.y].x;
  *out++ = rows[5].y;
}

PROBE(local_memory) {
  uint4 rows[8];
  const uint4 own = enter(in, out);
  for (unsigned row = 0; row < 8; ++row) {
    rows[row] = {own.w + row, own.z * row, own.y - row, own.x ^ row};
  }
  STORE_EVERY_SIZE("local", __cvta_generic_to_local(&rows[own.y % 4]), own)
  const auto address = __cvta_generic_to_local(&rows[1 + own.x % 4]);
  LOAD_EVERY_SIZE("local", address)
}

PROBE(constant_memory) {
  const auto address = __cvta_generic_to_constant(&constant_words[4 + (enter(in, out).x & 12)]);
  LOAD_EVERY_SIZE("const", address)
}

PROBE(fences) {
  const uint4 own = enter(in, out);
  volatile uint32_t* slots = out;
  slots[0] = own.x;
  __threadfence_block();
  slots[1] = slots[0] + 1;
  __threadfence();
  slots[2] = slots[1] + 1;
  __threadfence_system();
  slots[3] = slots[2] + 1;
  asm volatile("fence.acq_rel.cta;" ::: "memory");
  slots[4] = slots[3] + 1;
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
  slots[5] = slots[4] + 1;
  asm volatile("fence.acq_rel.sys;" ::: "memory");
  slots[6] = slots[5] + 1;
}

PROBE(divergence) {
  const uint4 own = enter(in, out);
  uint64_t sum = 0;
#pragma unroll 1
  for (unsigned outer = 0; outer < own.x % 8; ++outer) {
    if ((own.y >> outer & 1) != 0) {
#pragma unroll 1
      for (unsigned inner = 0; inner < own.z % 4; ++inner) {
        sum += in[(sum + inner) % 1024];
      }
    }
    out[2 + outer] = static_cast<uint32_t>(sum);
  }
  if (own.w % 4 == 0) {
    return;
  }
  *reinterpret_cast<uint64_t*>(out) = sum;
}

PROBE(calls) {
  const uint4 own = enter(in, out);
  out[0] = own.x % 2 == 0 ? scramble(own.y, own.z % 8) : scramble_twice(own.w);
  out[1] = scramble(own.x, 5);
}

PROBE(barriers) {
  __shared__ uint32_t ring[64];
  uint32_t value = enter(in, out).x;
  const unsigned thread = thread_in_block();
  if (thread >= 64) {
    return;  // A barrier does not wait for a warp that has exited.
  }
#pragma unroll 1
  for (unsigned round = 0; round < 4; ++round) {
    ring[thread] = value;
    __syncthreads();
    value += ring[value % 64];
    asm volatile("bar.sync 5;" ::: "memory");
    out[round] = value;
  }
}

// Threads take turns in reverse, so a warp's lanes wait for each other in a polling loop.
PROBE(polling) {
  __shared__ volatile uint32_t turn;
  __shared__ volatile uint32_t total;
  const uint4 own = enter(in, out);
  turn = kProbeBlockThreads - 1;
  total = 0;
  __syncthreads();
  if (blockIdx.y + blockIdx.z != 0) {
    return;
  }
  while (turn != thread_in_block()) {
  }
  total = out[0] = total * 3 + own.x;
  __threadfence_block();
  turn = thread_in_block() - 1;
}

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
