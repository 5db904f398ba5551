// Asynchronous copies between global and shared memory.
#pragma once

#include "tools/lab/silicon/probes/probe.cuh"

PROBE(async_copies) {
  __shared__ uint4 rows[5 * kProbeBlockThreads];
  const uint4 own = enter(in, out);
  uint4* mine = &rows[std::size_t{5} * thread_in_block()];
  mine[0] = mine[1] = mine[2] = mine[3] = mine[4] = own;
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16;"
      "cp.async.commit_group;"
      "cp.async.ca.shared.global [%0+16], [%1+24], 8;"
      "cp.async.ca.shared.global [%0+28], [%1+4], 4;"
      "cp.async.ca.shared.global [%0+32], [%1+8], 8, 3;"
      "cp.async.commit_group;"
      "cp.async.cg.shared.global [%0+48], [%1+32], 16, %2;"
      "cp.async.cg.shared.global.L2::128B [%0+64], [%1+48], 16, %3;"
      "cp.async.commit_group;"
      "cp.async.wait_group 2;" ::"r"(shared_address(mine)),
      "l"(in + (own.x & 0x3fc)), "r"(own.y % 17), "r"(own.z % 2 == 0 ? 16 : 0)
      : "memory");
  auto* shown = reinterpret_cast<uint4*>(out);
  shown[0] = mine[0];
  asm volatile("cp.async.wait_all;" ::: "memory");
  for (unsigned row = 1; row < 5; ++row) {
    shown[row] = mine[row];
  }
}

#if __CUDA_ARCH__ >= 900
// One thread asks for two ranges, and all wait until the barrier has counted their bytes.
PROBE(bulk_copies) {
  __shared__ uint64_t barrier;
  __shared__ __align__(16) uint32_t words[400];
  const uint4 own = enter(in, out);
  const uint32_t place = shared_address(&barrier);
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;");
  SHOW("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p;}", 0, 0, 0)
  if (thread_in_block() == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], 2; fence.proxy.async;" ::"r"(place) : "memory");
  }
#pragma unroll 1
  for (uint32_t phase = 0; phase < 3; ++phase) {
    __syncthreads();
    if (thread_in_block() % 40 == 0) {
      const uint32_t first = thread_in_block() * 5;
      asm volatile(
          "mbarrier.expect_tx.shared.b64 [%0], 32;"
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 800, [%0];"
          "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 768;" ::"r"(place),
          "r"(shared_address(words + first)), "l"(in + (own.x & 0x3fc) + 4 * phase)
          : "memory");
    }
    for (uint32_t open = 0; open == 0;) {
      asm volatile(
          "{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
          : "=r"(open)
          : "r"(place), "r"(phase % 2)
          : "memory");
    }
    *out++ = words[own.y % 400];
  }
}

#define REDUCE_IN_BULK(operation)                                                               \
  asm volatile(                                                                                 \
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"                             \
      "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"                                 \
      "cp.reduce.async.bulk.global.shared::cta.bulk_group." operation                           \
      " [%0], [%1+16], 16; cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 1;" ::"l"( \
          out),                                                                                 \
      "r"(shared_address(mine))                                                                 \
      : "memory");                                                                              \
  out += 4;

// Each thread stores some words, and then combines others with them. Some are small enough to be
// subnormal floats.
PROBE(bulk_stores) {
  __shared__ __align__(16) uint32_t words[8 * kProbeBlockThreads];
  const uint4 own = enter(in, out);
  uint32_t* mine = &words[std::size_t{8} * thread_in_block()];
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], 64;" ::"l"(in));
  for (unsigned word = 0; word < 8; ++word) {
    mine[word] = in[(own.x + word) % 4096] >> (word % 4 == 2 ? 10 : 0);
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  REDUCE_IN_BULK("add.s32")
  REDUCE_IN_BULK("add.u64")
  REDUCE_IN_BULK("min.s32")
  REDUCE_IN_BULK("max.u64")
  REDUCE_IN_BULK("min.s64")
  REDUCE_IN_BULK("and.b32")
  REDUCE_IN_BULK("or.b64")
  REDUCE_IN_BULK("xor.b32")
  REDUCE_IN_BULK("inc.u32")
  REDUCE_IN_BULK("dec.u32")
  REDUCE_IN_BULK("add.f32")
  REDUCE_IN_BULK("add.f64")
  REDUCE_IN_BULK("add.noftz.f16")
  REDUCE_IN_BULK("add.noftz.bf16")
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

// All threads arrive behind their copies, and in each phase a few more leave the barrier for good.
PROBE(arrivals_after_copies) {
  __shared__ uint64_t barrier;
  __shared__ uint32_t words[4][kProbeBlockThreads];
  const uint4 own = enter(in, out);
  const uint32_t place = shared_address(&barrier);
  const unsigned thread = thread_in_block();
  if (thread == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(place), "r"(2 * kProbeBlockThreads)
                 : "memory");
  }
  __syncthreads();
#pragma unroll 1
  for (uint32_t phase = 0; phase < 4; ++phase) {
    asm volatile(
        "cp.async.ca.shared.global [%1], [%2], 4; mbarrier.expect_tx.shared.b64 [%0], 8;"
        "cp.async.mbarrier.arrive.noinc.shared.b64 [%0]; mbarrier.complete_tx.shared.b64 [%0], "
        "8;" ::"r"(place),
        "r"(shared_address(&words[phase][thread])), "l"(in + own.x % 4000 + phase)
        : "memory");
    if (thread % 4 == phase) {
      asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(place) : "memory");
    } else if (thread % 4 > phase) {
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(place) : "memory");
    }
    for (uint32_t open = 0; open == 0;) {
      asm volatile(
          "{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2, 1000;"
          "selp.u32 %0, 1, 0, p;}"
          : "=r"(open)
          : "r"(place), "r"(phase % 2)
          : "memory");
    }
    *out++ = words[phase][own.y % kProbeBlockThreads];
    __syncthreads();
  }
}

// The instruction that sets up a barrier is a uniform one, so these lanes take turns at it.
PROBE(barriers_of_lanes) {
  __shared__ uint64_t barriers[kProbeBlockThreads];
  const uint4 own = enter(in, out);
  const uint32_t place = shared_address(&barriers[thread_in_block()]);
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(place), "r"(2 + own.x % 3 * 2)
               : "memory");
#pragma unroll 1
  for (unsigned round = 0; round < 8; ++round) {
    SHOW(
        "{.reg .pred p; .reg .b64 s; mbarrier.arrive.shared.b64 s, [%1], %2;"
        "mbarrier.test_wait.shared.b64 p, [%1], s; selp.u32 %0, 1, 0, p;}",
        place, 1 + own.y % 2, 0)
  }
}
#endif
