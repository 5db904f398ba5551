// Microbenchmarks: each kernel isolates one latency or one rate.
#include "workloads/micro/arguments.h"

namespace weft::micro {
namespace {

template <class T>
__device__ T* global(std::uint64_t address) {
  return static_cast<T*>(__cvta_global_to_generic(address));
}

/// Times `turns` turns of `kUnroll` steps, after the warm-up turns, from the block's first thread.
/// Both phases run the same code, so the instruction cache is warm as well.
template <class State, class Step, class Result>
__device__ void time_loop(const LoopArguments& arguments, State state, Step step, Result result) {
  long long start = 0;
#pragma unroll 1
  for (unsigned phase = 0; phase < 2; ++phase) {
    const unsigned turns = phase == 0 ? arguments.warm_up_turns : arguments.turns;
    __syncthreads();
    start = clock64();
#pragma unroll 1
    for (unsigned turn = 0; turn < turns; ++turn) {
#pragma unroll
      for (unsigned i = 0; i < kUnroll; ++i) {
        step(state);
      }
    }
  }
  Reading& reading = global<Reading>(arguments.reading)[blockIdx.x];
  // The store cannot issue before the last step has ended, and the clock is read after it.
  *static_cast<volatile std::uint64_t*>(&reading.value) = result(state);
  __syncthreads();
  if (threadIdx.x == 0) {
    reading.cycles = clock64() - start;
  }
}

template <class State, class Step>
__device__ void time_loop(const LoopArguments& arguments, State state, Step step) {
  time_loop(arguments, state, step, [](State last) { return last; });
}

/// Times independent chains of one operation in every thread, which saturates its pipe.
template <class T, class Operation>
__device__ void time_pipe(const LoopArguments& arguments, Operation operation) {
  struct Chains {
    T values[kIndependentChains];
  } chains;
#pragma unroll
  for (unsigned i = 0; i < kIndependentChains; ++i) {
    // The thread's row is always 0, but keeps the compiler off the uniform datapath.
    chains.values[i] = static_cast<T>(arguments.start + i + threadIdx.y);
  }
  time_loop(
      arguments, chains,
      [&](Chains& state) {
#pragma unroll
        for (unsigned i = 0; i < kIndependentChains; ++i) {
          operation(state.values[i],
                    state.values[(i + kIndependentChains / 2) % kIndependentChains]);
        }
      },
      [](const Chains& state) {
        std::uint64_t sum = 0;
#pragma unroll
        for (const T value : state.values) {
          sum += value;
        }
        return sum;
      });
}

/// Each thread keeps `InFlight` loads of 16 bytes outstanding. They bypass the L1.
template <unsigned InFlight>
__device__ void stream_read(const StreamArguments& arguments) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;
  const uint4* source = global<uint4>(arguments.source);
  unsigned sum = 0;
#pragma unroll 1
  for (unsigned pass = 0; pass < arguments.passes; ++pass) {
#pragma unroll 1
    for (unsigned first = thread; first < arguments.items; first += InFlight * threads) {
      uint4 items[InFlight];
#pragma unroll
      for (unsigned i = 0; i < InFlight; ++i) {
        items[i] = __ldcg(source + (first + i * threads));
      }
#pragma unroll
      for (const uint4& item : items) {
        sum += item.x + item.y + item.z + item.w;
      }
    }
  }
  global<unsigned>(arguments.target)[thread] = sum;
}

template <class Fence>
__device__ void time_fence(const LoopArguments& arguments, Fence fence) {
  time_loop(arguments, 0U, [&](unsigned& count) {
    *global<volatile unsigned>(arguments.start) = ++count;
    fence();
  });
}

}  // namespace

extern "C" {

__global__ void micro_empty() {}

/// Keeps a queue busy, so that the host can submit what follows without being timed.
__global__ void micro_wait(const long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

/// Follows a chain of addresses through the L1.
__global__ void micro_chase(const LoopArguments arguments) {
  time_loop(arguments, arguments.start + threadIdx.y, [](std::uint64_t& address) {
    asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(address));
  });
}

/// Follows a chain of addresses past the L1.
__global__ void micro_chase_l2(const LoopArguments arguments) {
  time_loop(arguments, arguments.start + threadIdx.y, [](std::uint64_t& address) {
    asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(address));
  });
}

/// Follows a ring of shared-memory addresses, and gives the number of steps modulo its length.
__global__ void micro_chase_shared(const LoopArguments arguments) {
  __shared__ unsigned ring[kSharedChaseWords];
  const auto base = static_cast<unsigned>(__cvta_generic_to_shared(ring));
#pragma unroll 1
  for (unsigned i = 0; i < kSharedChaseWords; ++i) {
    ring[i] = base + (i + 1) % kSharedChaseWords * sizeof(unsigned);
  }
  time_loop(
      arguments, base + threadIdx.y,
      [](unsigned& address) {
        asm volatile("ld.shared.u32 %0, [%0];" : "+r"(address) : : "memory");
      },
      [&](unsigned address) { return (address - base) / sizeof(unsigned); });
}

__global__ void micro_pipe_alu(const LoopArguments arguments) {
  time_pipe<unsigned>(arguments, [](unsigned& value, unsigned other) {
    asm volatile("shf.l.wrap.b32 %0, %0, %1, 7;" : "+r"(value) : "r"(other));
  });
}

__global__ void micro_pipe_multiply(const LoopArguments arguments) {
  time_pipe<unsigned>(arguments, [](unsigned& value, unsigned other) {
    asm volatile("mad.lo.u32 %0, %0, %1, 1;" : "+r"(value) : "r"(other));
  });
}

__global__ void micro_pipe_multiply_wide(const LoopArguments arguments) {
  time_pipe<std::uint64_t>(arguments, [](std::uint64_t& value, std::uint64_t other) {
    asm volatile("mul.wide.u32 %0, %1, %2;"
                 : "=l"(value)
                 : "r"(static_cast<unsigned>(value)), "r"(static_cast<unsigned>(other >> 32)));
  });
}

/// Independent loads from every warp, each lane from its own bank.
__global__ void micro_pipe_shared(const LoopArguments arguments) {
  __shared__ unsigned ones[kSharedChaseWords];
  ones[threadIdx.x] = 1;
  const volatile unsigned& own = ones[threadIdx.x];
  time_loop(arguments, 0U, [&](unsigned& sum) { sum += own; });
}

/// Each step is a loop of `start` turns, with one multiplication that keeps it from being folded.
__global__ void micro_branch(const LoopArguments arguments) {
  time_loop(arguments, 1 + threadIdx.y, [&](unsigned& value) {
#pragma unroll 1
    for (unsigned turn = threadIdx.y; turn < static_cast<unsigned>(arguments.start); ++turn) {
      value *= 3;
    }
  });
}

__global__ void micro_barrier(const LoopArguments arguments) {
  time_loop(arguments, 0U, [](unsigned& count) {
    ++count;
    __syncthreads();
  });
}

/// Follows a ring of indices through the constant cache.
__global__ void micro_chase_constant(const __grid_constant__ ConstantChaseArguments arguments) {
  time_loop(arguments.loop, threadIdx.y, [&](unsigned& offset) {
    offset = *reinterpret_cast<const unsigned*>(
        reinterpret_cast<const char*>(arguments.ring.data()) + offset);
  });
}

__global__ void micro_fence_gpu(const LoopArguments arguments) {
  time_fence(arguments, [] { __threadfence(); });
}

__global__ void micro_fence_system(const LoopArguments arguments) {
  time_fence(arguments, [] { __threadfence_system(); });
}

__global__ void micro_read_1(const StreamArguments arguments) { stream_read<1>(arguments); }
__global__ void micro_read_4(const StreamArguments arguments) { stream_read<4>(arguments); }

/// Writes each item's index into its four words.
__global__ void micro_write(const StreamArguments arguments) {
#pragma unroll 1
  for (unsigned pass = 0; pass < arguments.passes; ++pass) {
#pragma unroll 1
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < arguments.items;
         i += gridDim.x * blockDim.x) {
      __stcg(global<uint4>(arguments.target) + i, uint4{i, i, i, i});
    }
  }
}

__global__ void micro_copy(const StreamArguments arguments) {
#pragma unroll 1
  for (unsigned pass = 0; pass < arguments.passes; ++pass) {
#pragma unroll 1
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < arguments.items;
         i += gridDim.x * blockDim.x) {
      __stcg(global<uint4>(arguments.target) + i, __ldcg(global<uint4>(arguments.source) + i));
    }
  }
}

}  // extern "C"
}  // namespace weft::micro
