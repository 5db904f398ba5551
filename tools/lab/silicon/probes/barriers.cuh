// The barriers of a block.
#pragma once

#include "tools/lab/silicon/probes/probe.cuh"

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

PROBE(barrier_reductions) {
  const uint4 own = enter(in, out);
  *out++ = __syncthreads_count(own.x % 3 == 0);
  *out++ = __syncthreads_and(own.y % 128 != 0);
  *out++ = __syncthreads_or(own.z % 128 == 0);
  if (thread_in_block() % 5 == 0) {
    return;
  }
  *out++ = __syncthreads_count(own.w % 2 == 0);
  *out++ = __syncthreads_and(true);
}

// Warp 0 hands values to warp 1, while warp 2 has a barrier to itself.
PROBE(named_barriers) {
  __shared__ volatile uint32_t slots[32];
  __shared__ volatile uint32_t sides[2];
  const uint4 own = enter(in, out);
  const unsigned warp = thread_in_block() / 32;
  const unsigned lane = thread_in_block() % 32;
  const uint32_t both_warps = 64 + blockIdx.x / 2;
#pragma unroll 1
  for (uint32_t round = 1; round < 4; ++round) {
    if (warp == 0) {
      slots[lane] = own.x * round;
      asm volatile("bar.arrive %0, 64; bar.sync 7, %1;" ::"r"(round), "r"(both_warps) : "memory");
    } else if (warp == 1) {
      asm volatile("bar.sync %0, %1;" ::"r"(round), "r"(both_warps) : "memory");
      *out++ = slots[own.y % 32];
      asm volatile("bar.arrive 7, 64;" ::: "memory");
    } else {
      SHOW("{.reg .pred p; setp.lt.u32 p, %1, %2; bar.red.popc.u32 %0, 9, 32, p;}", own.x * round,
           own.y, 0)
    }
  }
  // The lanes of a warp may reach this kind at different places.
  if (own.z % 2 == 0) {
    sides[0] = 1;
    asm volatile("barrier.sync 4;" ::: "memory");
    out[0] = sides[1];
  } else {
    sides[1] = 2;
    asm volatile("barrier.sync 4;" ::: "memory");
    out[1] = sides[0] + own.w;
  }
}

// A barrier in shared memory counts arrivals, and the asynchronous copies that are tied to it.
PROBE(memory_barriers) {
  __shared__ uint64_t barrier;
  __shared__ uint32_t copied[kProbeBlockThreads];
  const uint4 own = enter(in, out);
  const uint32_t place = shared_address(&barrier);
  if (thread_in_block() == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(place), "n"(kProbeBlockThreads));
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned phase = 0; phase < 6; ++phase) {
    if (phase % 2 == 0) {
      asm volatile(
          "cp.async.ca.shared.global [%1], [%2], 4;"
          "cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(place),
          "r"(shared_address(&copied[thread_in_block()])), "l"(in + own.x % 999 + phase)
          : "memory");
    } else {
      *out++ = copied[own.y % kProbeBlockThreads];
    }
    uint64_t state;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(place) : "memory");
    // NOLINTNEXTLINE(bugprone-infinite-loop): the assembly sets it.
    for (uint32_t open = 0; open == 0;) {
      asm volatile(
          "{.reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
          : "=r"(open)
          : "r"(place), "l"(state)
          : "memory");
    }
  }
  __syncthreads();
  if (thread_in_block() == 0) {
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(place) : "memory");
  }
}
