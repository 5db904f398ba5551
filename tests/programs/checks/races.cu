// Kernels that share memory among a block's threads. Its argument names a group of them: those that
// are `ordered`, those that are `racy`, or those whose races are `wide` enough to pass on a card.
// Those of `copies` are right only if asynchronous copies land by themselves.
#include <map>
#include <string>
#include <vector>

#include "tests/programs/checks.h"

constexpr unsigned kThreads = 128;

/// Reads what depends on the load before, which takes thousands of cycles, and gives zero.
__device__ unsigned slow_zero(const unsigned* zeros) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 12; ++i) {
    sum += zeros[sum + 64 * i];
  }
  return sum;
}

__device__ unsigned shared_address(const volatile void* pointer) {
  unsigned address = 0;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }"
      : "=r"(address)
      : "l"(pointer));
  return address;
}

__device__ void fence_block() { asm volatile("membar.cta;" ::: "memory"); }
__device__ void sync_warp() { asm volatile("bar.warp.sync -1;" ::: "memory"); }

__device__ void copy_later(unsigned* to, const unsigned* from) {
  const unsigned at = shared_address(to);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(at), "l"(from)  // Line: copy.
               : "memory");
}
__device__ void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

struct MemoryBarrier {
  std::size_t state;

  __device__ void expect(unsigned arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals)
                 : "memory");
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }
  __device__ void wait(unsigned phase) {
    // NOLINTNEXTLINE(bugprone-infinite-loop): the assembly sets it.
    for (unsigned is_over = 0; is_over == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; "
          "}"
          : "=r"(is_over)
          : "r"(shared_address(this)), "r"(phase)
          : "memory");
    }
  }
};

// Each kernel leaves 7 for every thread, if its threads come in the intended order. `zeros` has
// only zeros, and the compiler does not know it.
// NOLINTNEXTLINE(readability-non-const-parameter): some write to it, and all have one type.
#define KERNEL(name) __global__ void name([[maybe_unused]] unsigned* zeros, unsigned* out)
#define TILE(name) __shared__ unsigned name[kThreads]  // NOLINT

KERNEL(block_barrier) {
  TILE(tile);
  for (unsigned round = 5; round <= 7; ++round) {
    tile[threadIdx.x] = round;
    __syncthreads();
    out[threadIdx.x] = tile[kThreads - 1 - threadIdx.x];
    __syncthreads();
  }
}

KERNEL(writer_exits) {
  TILE(tile);
  out[threadIdx.x] = tile[threadIdx.x] = 7;
  if (threadIdx.x >= 64) {
    return;
  }
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + 64];
}

KERNEL(named_barriers) {
  TILE(tile);
  if (threadIdx.x < 64) {
    out[threadIdx.x] = tile[threadIdx.x] = 7;
    asm volatile("bar.arrive %0, 64;" ::"r"(1 + threadIdx.x / 32) : "memory");
  } else {
    asm volatile("bar.sync %0, 64;" ::"r"(threadIdx.x / 32 - 1) : "memory");
    out[threadIdx.x] = tile[threadIdx.x - 64];
  }
}

KERNEL(warp_barrier) {
  TILE(tile);
  if (threadIdx.x % 2 == 0) {
    tile[threadIdx.x] = 7 + slow_zero(zeros);
    sync_warp();
    out[threadIdx.x] = tile[threadIdx.x];
  } else {
    sync_warp();
    out[threadIdx.x] = tile[threadIdx.x - 1];
  }
}

KERNEL(volatile_reduction) {
  TILE(tile);
  tile[threadIdx.x] = threadIdx.x < 7 ? 1 : 0;
  __syncthreads();
  volatile unsigned* sums = tile;
  for (unsigned distance = 32; distance != 0 && threadIdx.x < 32; distance /= 2) {
    sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + distance];
  }
  __syncthreads();
  out[threadIdx.x] = tile[0];
}

KERNEL(memory_barrier) {
  TILE(tile);
  __shared__ MemoryBarrier barrier;
  if (threadIdx.x == 0) {
    barrier.expect(kThreads);
  }
  __syncthreads();
  tile[threadIdx.x] = 7;
  barrier.arrive();
  barrier.wait(0);
  out[threadIdx.x] = tile[kThreads - 1 - threadIdx.x];
}

KERNEL(awaited_copy) {
  TILE(tile);
  copy_later(&tile[threadIdx.x], &zeros[threadIdx.x]);
  wait_for_copies();
  __syncthreads();
  out[threadIdx.x] = 7 + tile[kThreads - 1 - threadIdx.x];
}

KERNEL(atomics) {
  __shared__ unsigned count;
  __shared__ double sums[2];
  count = 0;
  sums[threadIdx.x % 2] = 0;
  __syncthreads();
  if (threadIdx.x % 20 == 0) {
    atomicAdd(&count, 1U);
    atomicAdd(&sums[threadIdx.x % 2], 1.0);
    unsigned seen = count;
    for (unsigned expected = ~seen; expected != seen;) {
      expected = seen;
      seen = atomicCAS(&count, expected, expected + 2);
    }
  }
  __syncthreads();
  out[threadIdx.x] = count - 2 * static_cast<unsigned>(sums[0]);
}

template <bool IsGlobal>
KERNEL(flag) {
  __shared__ unsigned datum;
  __shared__ unsigned shared_flag;
  volatile unsigned* is_ready = IsGlobal ? zeros : &shared_flag;
  shared_flag = 0;
  __syncthreads();
  if (threadIdx.x == 40) {
    datum = 7;
    fence_block();
    *is_ready = 1;
  }
  sync_warp();
  while (*is_ready == 0) {
  }
  fence_block();
  out[threadIdx.x] = datum;
}

KERNEL(lock) {
  __shared__ unsigned is_taken;
  __shared__ unsigned count;
  is_taken = 0;
  count = 3;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(&is_taken, 0, 1) != 0) {
    }
    fence_block();
    ++count;
    fence_block();
    *static_cast<volatile unsigned*>(&is_taken) = 0;
  }
  __syncthreads();
  out[threadIdx.x] = count;
}

KERNEL(same_value) {
  __shared__ volatile unsigned word;
  word = 7;
  out[threadIdx.x] = word;
}

KERNEL(neighbouring_bytes) {
  TILE(tile);
  reinterpret_cast<unsigned char*>(tile)[threadIdx.x % 32 * 4 + threadIdx.x / 32] =
      threadIdx.x < 32 ? 7 : 0;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x % 32];
}

KERNEL(missing_barrier) {
  TILE(tile);
  tile[threadIdx.x] = 7 + zeros[threadIdx.x];             // Line: early write.
  out[threadIdx.x] = tile[(threadIdx.x + 1) % kThreads];  // Line: early read.
}

KERNEL(two_writers) {
  __shared__ volatile unsigned word;
  if (threadIdx.x % 32 == 0) {
    word = threadIdx.x;  // Line: warps write.
  }
  __syncthreads();
  out[threadIdx.x] = word;
}

KERNEL(lanes_collide) {
  TILE(tile);
  tile[threadIdx.x / 2] = threadIdx.x;  // Line: lanes write.
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 2];
}

KERNEL(other_barrier) {
  TILE(tile);
  tile[threadIdx.x] = 7;  // Line: write before a barrier.
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  out[threadIdx.x] = tile[threadIdx.x ^ 64];  // Line: read after another barrier.
}

KERNEL(early_sum) {
  __shared__ unsigned count;
  count = 0;
  __syncthreads();
  atomicAdd(&count, 1U);  // Line: count.
  asm volatile("" ::: "memory");
  out[threadIdx.x] = count;  // Line: read the count.
}

KERNEL(unshared_copy) {
  TILE(tile);
  copy_later(&tile[threadIdx.x], &zeros[threadIdx.x]);
  wait_for_copies();
  out[threadIdx.x] = 7 + tile[kThreads - 1 - threadIdx.x];  // Line: read the copy.
}

KERNEL(diverged_lanes) {
  __shared__ volatile unsigned word;
  if (threadIdx.x == 0) {
    word = 7 + slow_zero(zeros);  // Line: one path.
  } else if (threadIdx.x == 1) {
    out[1] = word;  // Line: another path.
  }
}

template <unsigned Writer>
KERNEL(late_reuse) {
  __shared__ volatile unsigned word;
  word = 7;
  __syncthreads();
  const unsigned first = word;  // Line: read before reuse.
  const unsigned second = slow_zero(zeros);
  if (threadIdx.x == Writer) {
    word = second;  // Line: reuse.
  }
  __syncthreads();
  out[threadIdx.x] = first;
}

KERNEL(reuse_after_arithmetic) {
  __shared__ volatile unsigned word;
  word = 7;
  __syncthreads();
  const unsigned first = word;
  if (threadIdx.x == 0) {
    unsigned mixed = first;
    for (unsigned i = 0; i < 200; ++i) {
      mixed = mixed * mixed + i;
    }
    word = mixed;
  }
  __syncthreads();
  out[threadIdx.x] = first;
}

KERNEL(reuse_after_sleep) {
  __shared__ volatile unsigned word;
  word = 7;
  __syncthreads();
  const unsigned first = word;
  if (threadIdx.x == 0) {
    __nanosleep(20'000);
    word = 0;
  }
  __syncthreads();
  out[threadIdx.x] = first;
}

KERNEL(short_initialisation) {
  __shared__ volatile unsigned word;
  if (threadIdx.x == kThreads - 1) {
    word = 7;
  }
  const unsigned zero = zeros[threadIdx.x];
  out[threadIdx.x] = (&word)[zero];
}

// These two run as several blocks.
KERNEL(first_block_overwrites_late) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 7 + zeros[1000];
  if (blockIdx.x == 0) {
    zeros[1000] = 1 + slow_zero(zeros);
  }
}

KERNEL(last_block_writes_early) {
  if (blockIdx.x == gridDim.x - 1) {
    zeros[1000] = 7;
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = zeros[1000 + slow_zero(zeros)];
}

KERNEL(copy_during_sleep) {
  TILE(tile);
  tile[threadIdx.x] = 1;
  copy_later(&tile[threadIdx.x], &zeros[threadIdx.x]);
  __nanosleep(20'000);
  out[threadIdx.x] = 7 + *static_cast<volatile unsigned*>(&tile[threadIdx.x]);
}

KERNEL(copies_of_one_word) {
  TILE(tile);
  copy_later(&tile[0], &zeros[0]);
  wait_for_copies();
  __syncthreads();
  out[threadIdx.x] = 7 + tile[0];
}

struct Case {
  const char* name;
  void (*kernel)(unsigned*, unsigned*);
  unsigned blocks = 1;
};

#define CASE(kernel, ...) \
  Case { #kernel, kernel, __VA_ARGS__ }

int main(int /*argc*/, char** argv) {
  const std::map<std::string, std::vector<Case>> groups{
      {"ordered",
       {CASE(block_barrier), CASE(writer_exits), CASE(named_barriers), CASE(warp_barrier),
        CASE(volatile_reduction), CASE(memory_barrier), CASE(awaited_copy), CASE(atomics),
        CASE(flag<false>), CASE(flag<true>), CASE(lock), CASE(same_value),
        CASE(neighbouring_bytes)}},
      {"racy",
       {CASE(missing_barrier), CASE(two_writers), CASE(lanes_collide), CASE(other_barrier),
        CASE(early_sum), CASE(unshared_copy), CASE(diverged_lanes), CASE(late_reuse<0>)}},
      {"copies", {CASE(copy_during_sleep), CASE(copies_of_one_word)}},
      {"wide",
       {CASE(late_reuse<0>), CASE(late_reuse<kThreads - 1>), CASE(reuse_after_arithmetic),
        CASE(reuse_after_sleep), CASE(short_initialisation), CASE(first_block_overwrites_late, 4),
        CASE(last_block_writes_early, 4)}}};
  unsigned wrong_kernels = 0;
  for (const Case& one : groups.at(argv[1])) {
    auto* out = on_device<unsigned>(kThreads);
    one.kernel<<<one.blocks, kThreads / one.blocks>>>(on_device<unsigned>(1024), out);
    std::vector<unsigned> words(kThreads);
    check(cudaMemcpy(words.data(), out, sizeof(unsigned) * kThreads, cudaMemcpyDefault));
    if (words != std::vector<unsigned>(kThreads, 7)) {
      std::printf("%s is wrong\n", one.name);
      ++wrong_kernels;
    }
  }
  std::printf("%u wrong\n", wrong_kernels);
}
