// Kernels whose results change if a memory system loses, reorders or wrongly keeps anything.
#include "workloads/contract/arguments.h"

using namespace weft::contract;

__device__ unsigned* words_at(std::uint64_t address) {
  return static_cast<unsigned*>(__cvta_global_to_generic(address));
}

/// Each thread reads and writes words that are its own for this launch.
extern "C" __global__ void scramble(ScrambleArguments arguments) {
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  const unsigned warp = (thread / kLanes + arguments.shift) % (gridDim.x * kThreads / kLanes);
  const unsigned lane = thread % kLanes;
  auto* const words = words_at(arguments.words);
  unsigned local[kLocalWords] = {};
  unsigned sum = 0;
  Walk walk(thread / kLanes + arguments.shift * 64);
#pragma unroll 1
  for (unsigned step = 0; step < arguments.steps; ++step) {
    const Move move = walk.next();
    const unsigned index = (warp * kRows + move.row) * kLanes + lane;
    unsigned* const word = &words[index];
    __syncwarp();
    if ((move.lanes >> lane & 1) == 0) {
      continue;
    }
    switch (move.action) {
      case Action::Load: sum = mix(sum, *word); break;
      case Action::StrongLoad: sum = mix(sum, *static_cast<volatile unsigned*>(word)); break;
      case Action::Store: *word = sum; break;
      case Action::StoreByte:
        reinterpret_cast<unsigned char*>(word)[1] = static_cast<unsigned char>(sum);
        break;
      case Action::Add: sum = mix(sum, atomicAdd_system(word, step)); break;
      case Action::UseLocal:
        sum = mix(sum, local[move.row % kLocalWords]);
        local[step % kLocalWords] = sum;
        break;
    }
  }
  words_at(arguments.sums)[thread] = sum;
}

/// Blocks take turns. Each reads the box of the one before it, of which it has an old copy from its
/// last turn, and fills its own.
extern "C" __global__ void relay(RelayArguments arguments) {
  const unsigned block = arguments.first_block + blockIdx.x;
  auto* const boxes = words_at(arguments.boxes);
  volatile unsigned* const turn = words_at(arguments.turn);
  auto* const turn_to_wait_on = words_at(arguments.turn_to_wait_on);
  const unsigned from = (block + arguments.blocks - 1) % arguments.blocks * kThreads + threadIdx.x;
  const unsigned to = block * kThreads + threadIdx.x;
#pragma unroll 1
  for (unsigned own = block; own < arguments.turns; own += arguments.blocks) {
    while (threadIdx.x == 0 &&
           (block % 2 == 0 ? *turn : atomicMax_system(turn_to_wait_on, own)) < own) {
      __nanosleep(200);
    }
    __syncthreads();
    __threadfence_system();
    boxes[to] = mix(boxes[from], own);
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) {
      *turn = own + 1;
    }
  }
}
