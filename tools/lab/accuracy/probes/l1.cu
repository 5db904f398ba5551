// Shared memory, the L1 and constants, in one block. Readings are cycles for each warp's access.
#include "tools/lab/accuracy/probes/probe.cuh"

namespace weft::accuracy {
namespace {

constexpr unsigned kAccesses = 128;
constexpr unsigned kThreads = 512;
constexpr unsigned kUnits = kAccesses * kThreads / 32;

__constant__ Word constants[16 * kKi];

/// A stride of 99 stands for scattered lanes.
__device__ unsigned lane_place(unsigned stride, unsigned range) {
  return (stride == 99 ? scramble(threadIdx.x) : threadIdx.x % 32 * stride) % range;
}

__device__ Word first_word(Word value) { return value; }
__device__ Word first_word(uint2 value) { return value.x ^ value.y; }
__device__ Word first_word(uint4 value) { return value.x ^ value.y ^ value.z ^ value.w; }

template <class T, class Load>
__device__ Word sum_of_loads(Load load) {
  Word sum = 0;
#pragma unroll 16
  for (unsigned i = 0; i < kAccesses; ++i) {
    sum += first_word(load(i % 32 * (128 / sizeof(T))));
  }
  return sum;
}

template <class T>
void add_accesses(const std::string& width, const std::vector<unsigned>& strides) {
  constexpr unsigned kRange = 16 * kKi / sizeof(T);
  add_cases("shared-load" + width, strides, [](Bench& bench, unsigned stride) {
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      __shared__ T items[2 * kRange];
      items[threadIdx.x] = {threadIdx.x};
      const T* own = items + lane_place(stride, kRange);
      return sum_of_loads<T>([=](unsigned i) { return own[i]; });
    });
  });
  add_cases("l1-load" + width, strides, [](Bench& bench, unsigned stride) {
    const T* items = bench.device<T>(2 * kRange);
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      const T* own = items + lane_place(stride, kRange);
      return sum_of_loads<T>([=](unsigned i) { return __ldca(own + i); });
    });
  });
  add_cases("l2-load" + width, strides, [](Bench& bench, unsigned stride) {
    const T* items = bench.device<T>(32 * kRange);
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      const T* own = items + threadIdx.x / 32 * 2 * kRange + lane_place(stride, kRange);
      return sum_of_loads<T>([=](unsigned i) { return __ldcg(own + i); });
    });
  });
  add_cases("store" + width, strides, [](Bench& bench, unsigned stride) {
    T* items = bench.device<T>(32 * kRange);
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      T* own = items + threadIdx.x / 32 * 2 * kRange + lane_place(stride, kRange);
#pragma unroll 16
      for (unsigned i = 0; i < kAccesses; ++i) {
        __stwb(own + i % 32 * (128 / sizeof(T)), T{i});
      }
      __threadfence();
      return 0;
    });
  });
}

template <class Update>
void add_shared_updates(const std::string& name, Update update) {
  add_cases(name, {0, 1, 2, 99}, [=](Bench& bench, unsigned stride) {
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      __shared__ Word words[2048];
      Word* own = words + lane_place(stride, 256);
      Word sum = 0;
#pragma unroll 16
      for (unsigned i = 0; i < kAccesses; ++i) {
        sum += update(own + i % 32 * 32, i + threadIdx.x);
      }
      return sum + words[threadIdx.x];
    });
  });
}

template <unsigned kWords>
void add_local_array() {
  add_cases("local-" + std::to_string(kWords), {0, 99}, [](Bench& bench, unsigned stride) {
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      Word words[kWords];
      const unsigned own = lane_place(stride, kWords);
      words[own] = 1;
#pragma unroll 8
      for (unsigned i = 0; i < kAccesses; ++i) {
        words[(own + i * 5) % kWords] += i;
      }
      return words[own];
    });
  });
}

/// One warp's chain of accesses to `words`, which `step` makes.
template <class Step>
void add_shared_chain(const std::string& name, const std::vector<unsigned>& threads, Step step) {
  add_cases(name, threads, [=](Bench& bench, unsigned count) {
    read_cycles(bench, count, kAccesses, [=] __device__ {
      __shared__ Word words[2048];
      Word at = words[threadIdx.x] = threadIdx.x;
#pragma unroll 8
      for (unsigned i = 0; i < kAccesses; ++i) {
        at = step(words, at);
      }
      return at;
    });
  });
}

/// The lanes store and load the same item of an array in local memory, or each another.
template <class Item>
void add_local_chain(const char* name) {
  add_cases(name, {0, 1}, [](Bench& bench, unsigned stride) {
    read_cycles(bench, 32, kAccesses, [=] __device__ {
      Item items[64];
      Word at = threadIdx.x * stride;
#pragma unroll 8
      for (unsigned i = 0; i < kAccesses; ++i) {
        items[at] = at;
        at = items[at ^ stride / 2] + 1 & 63;
      }
      return at;
    });
  });
}

/// The lanes are this many bytes apart.
template <class Load>
void add_global_chain(const char* name, Load load) {
  add_cases(name, {0, 2, 4, 16, 32, 128}, [=](Bench& bench, unsigned gap) {
    const Word* words = bench.filled(32 * kKi, [](Word) { return 0U; });
    read_cycles(bench, 32, kAccesses, [=] __device__ {
      Word at = threadIdx.x * gap / 4;
#pragma unroll 8
      for (unsigned i = 0; i < kAccesses; ++i) {
        at += load(words + at + i % 8 * kKi);
      }
      return at;
    });
  });
}

void add_chains() {
  add_shared_chain("shared-chase", {32},
                   [] __device__(Word * words, Word at) { return words[at]; });
  add_shared_chain("shared-store-chase", {32, 256}, [] __device__(volatile Word * words, Word at) {
    return words[at] = threadIdx.x, words[at];
  });
  add_shared_chain("shared-exchange", {32, 256, 1024}, [] __device__(Word * words, Word at) {
    words[threadIdx.x] = at;
    __syncthreads();
    at += words[threadIdx.x ^ 1];
    __syncthreads();
    return at;
  });
  add_shared_chain("shared-branch", {32, 256, 1024}, [] __device__(Word * words, Word at) {
    if (threadIdx.x % 4 == at % 4) {
      for (Word next = at; next % 8 < 4; next += 4) {
        words[threadIdx.x] += words[next % 32];
      }
    }
    __syncthreads();
    return at + 1;
  });
  add_local_chain<Word>("local-word-chase");
  add_local_chain<std::uint8_t>("local-byte-chase");
  add_cases("shared-conflict-chase", {2, 8, 32}, [](Bench& bench, unsigned ways) {
    read_cycles(bench, 32, kAccesses, [=] __device__ {
      __shared__ Word words[1024];
      Word at = words[threadIdx.x * ways] = threadIdx.x * ways;
#pragma unroll 8
      for (unsigned i = 0; i < kAccesses; ++i) {
        at = words[at];
      }
      return at;
    });
  });
  add_global_chain("l1-chase", [] __device__(const Word* word) { return __ldca(word); });
  add_global_chain("l2-chase", [] __device__(const Word* word) { return __ldcg(word); });
}

/// Eight words of each sector, from as many instructions. Each read of the clock parts them by
/// eight cycles.
template <unsigned kClockReads = 0>
__device__ Word store_words(Word* own) {
  Word kept = 0;
#pragma unroll
  for (unsigned word = 0; word < 8; ++word) {
    own[word] = word;
#pragma unroll
    for (unsigned left = kClockReads; left != 0; --left) {
      kept ^= clock();
    }
  }
  return kept;
}

/// One warp, which waits between two stores.
template <unsigned kCycles>
void add_paused_stores() {
  add_case("merge-pause-" + std::to_string(kCycles), [](Bench& bench) {
    Word* words = bench.device<Word>(64 * 256);
    read_cycles(bench, 32, 64 * 8, [=] __device__ {
      Word kept = 0;
#pragma unroll 1
      for (unsigned turn = 0; turn < 64; ++turn) {
        kept ^= store_words<kCycles / 8>(words + turn * 256 + threadIdx.x * 8);
      }
      __threadfence();
      return kept;
    });
  });
}

void add_merging() {
  // One warp, whose lanes have a line each.
  add_cases("merge-lines", {8, 16, 32}, [](Bench& bench, unsigned lines) {
    Word* words = bench.device<Word>(32 * kKi);
    read_cycles(bench, 32, 256, [=] __device__ {
      for (unsigned turn = 0; turn < 32 && threadIdx.x < lines; ++turn) {
        store_words(words + turn * kKi + threadIdx.x * 33 / 8 * 8);
      }
      __threadfence();
      return 0;
    });
  });
  // This many warps, whose lanes have a sector each.
  add_cases("merge-warps", {1, 2, 4, 8, 16, 32}, [](Bench& bench, unsigned warps) {
    Word* words = bench.device<Word>(16 * 8 * kKi);
    read_cycles(bench, warps * 32, 128 * warps, [=] __device__ {
#pragma unroll 1
      for (unsigned turn = 0; turn < 16; ++turn) {
        store_words(words + (turn * kKi + threadIdx.x) * 8);
      }
      __threadfence();
      return 0;
    });
  });
  // One warp writes to this many lines in turn. The compiler cannot know that its stores differ.
  add_cases("merge-room", {24, 28, 32}, [](Bench& bench, unsigned lines) {
    Word* words = bench.device<Word>(32 * kKi);
    const std::size_t stride = 256;
    read_cycles(bench, lines, 32 * 32, [=, stride = stride] __device__ {
#pragma unroll 1
      for (unsigned turn = 0; turn < 32; ++turn) {
#pragma unroll
        for (unsigned i = 0; i < 32; ++i) {
          words[turn * kKi + threadIdx.x * 8 + i % 4 * stride + i / 4] = i;
        }
      }
      __threadfence();
      return 0;
    });
  });
  add_paused_stores<24>();
  add_paused_stores<32>();
  add_paused_stores<48>();
}

void add_others() {
  add_shared_updates("shared-count",
                     [] __device__(Word * word, Word) { return atomicAdd(word, 1), 0U; });
  add_shared_updates("shared-add",
                     [] __device__(Word * word, Word x) { return atomicAdd(word, x); });
  add_shared_updates("shared-swap",
                     [] __device__(Word * word, Word x) { return atomicCAS(word, x, 3); });
  add_case("shared-and-shuffle", [](Bench& bench) {
    read_cycles(bench, kThreads, kUnits, [] __device__ {
      __shared__ Word words[2048];
      words[threadIdx.x] = threadIdx.x;
      return sum_of_loads<Word>(
          [](unsigned i) { return __shfl_xor_sync(~0U, words[threadIdx.x + i], 1); });
    });
  });
  add_cases("constant-lanes", {1, 2, 8, 32}, [](Bench& bench, unsigned distinct) {
    read_cycles(bench, kThreads, kUnits, [=] __device__ {
      const Word* own = constants + threadIdx.x % distinct;
      return sum_of_loads<Word>([=](unsigned i) { return own[i / 4]; });
    });
  });
  // One warp's dependent loads, 64 bytes apart, over this many KiB.
  add_cases("constant-chase", {1, 4, 32, 64}, [](Bench& bench, unsigned size) {
    read_cycles(bench, 32, 1024, [=] __device__ {
      Word at = threadIdx.x / 64;
#pragma unroll 4
      for (unsigned i = 0; i < 1024; ++i) {
        at = (at + constants[at] + 16) & (size * 256 - 1);
      }
      return at;
    });
  });
  // All warps read this many KiB again and again.
  add_cases("l1-capacity", {128, 192, 224, 256, 320}, [](Bench& bench, unsigned size) {
    const auto* items = bench.device<uint4>(size * 64);
    read_cycles(bench, kThreads, 4 * size * 2, [=] __device__ {
      Word sum = 0;
      for (unsigned pass = 0; pass < 4; ++pass) {
#pragma unroll 4
        for (unsigned i = threadIdx.x; i < size * 64; i += kThreads) {
          sum += first_word(__ldca(items + i));
        }
      }
      return sum;
    });
  });
}

const bool added =
    (add_accesses<Word>("4", {0, 1, 2, 4, 8, 32, 33, 99}), add_accesses<uint2>("8", {0, 1, 99}),
     add_accesses<uint4>("16", {0, 1, 2, 99}), add_local_array<32>(), add_local_array<256>(),
     add_chains(), add_merging(), add_others(), true);

}  // namespace
}  // namespace weft::accuracy
