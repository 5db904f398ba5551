// Special registers, branches and calls.
#pragma once

#include <cstdio>

#include "tools/lab/silicon/probes/probe.cuh"

namespace {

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

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ uint32_t walk_tree(uint32_t value, uint32_t depth) {
  if (depth == 0 || value % 5 == 0) {
    return value;
  }
  return walk_tree(value * 7 + 1, depth - 1) * 3 + walk_tree(value >> 1, depth / 2);
}

__device__ __noinline__ uint32_t walk_deep(uint32_t value) { return walk_tree(value, 9); }

}  // namespace

__device__ uint32_t (*function_table[2])(uint32_t) = {scramble_twice, walk_deep};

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
  *out++ = after > before ? 1 : 0;
  *out++ = low - static_cast<uint32_t>(before) <= after - before ? 1 : 0;
}

PROBE(lane_masks_and_sizes) {
  __shared__ volatile uint32_t shared[320];
  shared[thread_in_block()] = enter(in, out).x;
  SHOW("mov.u32 %0, %%lanemask_eq;", 0, 0, 0)
  SHOW("mov.u32 %0, %%lanemask_lt;", 0, 0, 0)
  SHOW("mov.u32 %0, %%lanemask_le;", 0, 0, 0)
  SHOW("mov.u32 %0, %%lanemask_gt;", 0, 0, 0)
  SHOW("mov.u32 %0, %%lanemask_ge;", 0, 0, 0)
  SHOW("mov.u32 %0, %%total_smem_size;", 0, 0, 0)
  SHOW("mov.u32 %0, %%dynamic_smem_size;", 0, 0, 0)
  SHOW("{.reg .u32 a, b; mov.u32 a, %%smid; mov.u32 b, %%nsmid; set.lt.u32.u32 %0, a, b;}", 0, 0, 0)
  SHOW("{.reg .u32 a, b; mov.u32 a, %%warpid; mov.u32 b, %%nwarpid; set.lt.u32.u32 %0, a, b;}", 0,
       0, 0)
  SHOW(
      "{.reg .u64 a, b; mov.u64 a, %%globaltimer; nanosleep.u32 100; mov.u64 b, %%globaltimer;"
      "set.le.u32.u64 %0, a, b;}",
      0, 0, 0)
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

PROBE(recursion) {
  const uint4 own = enter(in, out);
  out[0] = walk_tree(own.x, own.y % 6);
  out[1] = function_table[own.z % 2](own.w);
  out[2] = __ballot_sync(~0U, out[0] % 2);
}

PROBE(switches) {
  const uint4 own = enter(in, out);
#pragma unroll 1
  for (unsigned turn = 0; turn < 4; ++turn) {
    switch (turn % 2 == 0 ? (own.x >> turn) % 9 : blockIdx.y + turn) {
      case 0: out[0] = own.y; break;
      case 1: out[1] = in[own.y % 64]; break;
      case 2: out[2] += own.z; [[fallthrough]];
      case 3: out[3] ^= own.w; break;
      case 4: out[4] = out[turn] * own.y; break;
      case 5: continue;
      case 6: out[6] = in[in[own.z % 64] % 64]; break;
      case 7: return;
      default: out[8] -= turn;
    }
    out[9] = out[9] * 5 + turn;
  }
}

// The compiler gives both loops the same uniform registers, trusting that they do not take turns.
PROBE(long_loops) {
  uint32_t value = enter(in, out).x;
  const auto turns = static_cast<int>(blockDim.x * blockDim.y * blockDim.z * 2);
  if (value % 2 == 0) {
#pragma unroll 1
    for (int turn = 0; turn < turns; ++turn) {
      value = in[value % 1024] * (gridDim.x * gridDim.y) + turn;
    }
  } else {
#pragma unroll 1
    for (int turn = 3; turn < turns; ++turn) {
      value = in[value % 512] * (gridDim.y * gridDim.y) ^ turn;
    }
  }
  *out = value;
}

// Lanes leave two loops at once, past the place where the inner one's lanes meet.
PROBE(loop_exits) {
  const uint4 own = enter(in, out);
  uint32_t value = own.x;
  bool found = false;
#pragma unroll 1
  for (unsigned outer = 0; outer < own.y % 8 && !found; ++outer) {
#pragma unroll 1
    for (unsigned inner = 0; inner < own.z % 8; ++inner) {
      value = in[value % 1024] + inner;
      if (value % 16 == 0) {
        found = true;
        break;
      }
    }
    if (found) {
      break;
    }
    out[2 + outer] = value;
  }
  out[0] = value;
  out[1] = __reduce_add_sync(~0U, value);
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

// Only one thread prints, and none traps.
PROBE(printing) {
  const uint4 own = enter(in, out);
  if (own.x == in[0]) {
    out[0] = printf("The probe 'printing' says %s %d %.2f\n", "hello", own.y % 100, 1.5);
    out[1] = printf("%%\n");
  }
  if (own.x == own.y) {
    __trap();
  }
}
