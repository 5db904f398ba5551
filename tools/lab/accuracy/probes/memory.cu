// The crossbar, the L2 and DRAM. Sizes are in MiB unless a comment says otherwise.
#include <algorithm>

#include "tools/lab/accuracy/probes/probe.cuh"

namespace weft::accuracy {
namespace {

constexpr unsigned kFullGrid = kSms * 8;

__device__ void keep(Word sum, void* out) {
  if (sum == 0x12345679) {
    *static_cast<Word*>(out) = sum;
  }
}

/// Each pass gives a line to another SM. `step` is in items of 16 bytes.
void time_reads(Bench& bench, std::size_t bytes, unsigned passes, unsigned blocks, unsigned threads,
                unsigned step = 1) {
  auto* items = bench.device<uint4>(bytes / 16);
  const unsigned count = bytes / 16 / step;
  time_grid(bench, blocks, threads, [=] __device__ {
    Word sum = 0;
    for (unsigned pass = 0; pass < passes; ++pass) {
#pragma unroll 4
      for (unsigned i = (thread_number() + pass * 37 * blockDim.x) % thread_count(); i < count;
           i += thread_count()) {
        const uint4 item = __ldcg(items + i * step);
        sum += item.x ^ item.y ^ item.z ^ item.w;
      }
    }
    keep(sum, items);
  });
}

/// One item a thread, as most programs are written.
template <class T>
void time_writes(Bench& bench, std::size_t bytes, unsigned step) {
  T* items = bench.device<T>(bytes / sizeof(T));
  time_grid(bench, blocks_for(bytes / sizeof(T) / step), 256,
            [=] __device__ { items[thread_number() * step] = T{threadIdx.x}; });
}

/// Each thread copies a structure, a word at a time.
template <unsigned kWords>
void add_structures() {
  add_cases("structures" + std::to_string(kWords), {4}, [](Bench& bench, unsigned size) {
    const Word* from = bench.device<Word>(size * kMi / 4);
    Word* to = bench.device<Word>(size * kMi / 4);
    time_grid(bench, blocks_for(size * kMi / 4 / kWords), 256, [=] __device__ {
      Word words[kWords];
      for (unsigned i = 0; i < kWords; ++i) {
        words[i] = from[thread_number() * kWords + i];
      }
      for (unsigned i = 0; i < kWords; ++i) {
        to[thread_number() * kWords + i] = words[i];
      }
    });
  });
}

void add_streams() {
  const std::vector<unsigned> sizes{4, 16, 24, 32, 36, 40, 44, 48, 64, 128};
  add_cases("read", sizes,
            [](Bench& b, unsigned size) { time_reads(b, size * kMi, 1, kFullGrid, 256); });
  add_cases("read-thrice", {4, 16, 24, 32, 48},
            [](Bench& b, unsigned size) { time_reads(b, size * kMi, 3, kFullGrid, 256); });
  add_cases("write", sizes, [](Bench& b, unsigned size) { time_writes<uint4>(b, size * kMi, 1); });
  add_cases("copy", {2, 8, 12, 16, 24, 64}, [](Bench& bench, unsigned size) {
    const auto* from = bench.device<uint4>(size * kMi / 16);
    auto* to = bench.device<uint4>(size * kMi / 16);
    time_grid(bench, blocks_for(size * kMi / 16), 256,
              [=] __device__ { to[thread_number()] = from[thread_number()]; });
  });
  add_cases("update", {8, 24, 64}, [](Bench& bench, unsigned size) {
    auto* words = bench.device<Word>(size * kMi / 4);
    time_grid(bench, blocks_for(size * kMi / 4), 256, [=] __device__ { ++words[thread_number()]; });
  });
  add_structures<2>();
  add_structures<4>();
  add_structures<8>();
  // What a copy engine has written has no copy in the other partition.
  add_cases("read-uploaded", {4, 16}, [](Bench& bench, unsigned size) {
    auto* items = bench.device<uint4>(size * kMi / 16);
    const char* host = bench.pinned<char>(size * kMi);
    bench.time(
        [=] {
          run_threads<<<blocks_for(size * kMi / 16), 256>>>([=] __device__ {
            const uint4 item = items[thread_number()];
            keep(item.x ^ item.y ^ item.z ^ item.w, items);
          });
        },
        [=] { cudaMemcpyAsync(items, host, size * kMi, cudaMemcpyDefault); });
  });
  // A read has to write back what it evicts, unless that has been done before.
  for (const std::string writer : {"upload", "memset", "kernel"}) {
    add_case("read-after-" + writer, [=](Bench& bench) {
      constexpr std::size_t kSize = 64 * kMi;
      auto* items = bench.device<uint4>(kSize / 16);
      auto* others = bench.device<uint4>(kSize / 16);
      const char* host = bench.pinned<char>(kSize);
      const auto read = [=] __device__ {
        const uint4 item = items[thread_number()];
        keep(item.x ^ item.y ^ item.z ^ item.w, items);
      };
      const auto write = [=] __device__ { others[thread_number()] = {threadIdx.x}; };
      bench.time([=] { run_threads<<<blocks_for(kSize / 16), 256>>>(read); },
                 [=] {
                   if (writer == "upload") {
                     cudaMemcpyAsync(others, host, kSize, cudaMemcpyDefault);
                   } else if (writer == "memset") {
                     cudaMemsetAsync(others, 1, kSize);
                   } else {
                     run_threads<<<blocks_for(kSize / 16), 256>>>(write);
                   }
                 });
    });
  }
  // By this many SMs, 1 MiB each.
  add_cases("read-by", {1, 2, 8, 16, 33, 66},
            [](Bench& b, unsigned sms) { time_reads(b, sms * kMi / 4, 4, sms, 1024); });
  // One sector in this many, or a half or a word of it.
  for (const unsigned size : {16, 128}) {
    const std::string of = "-of-" + std::to_string(size);
    add_cases("read-sector" + of, {1, 2, 4, 8}, [=](Bench& b, unsigned step) {
      time_reads(b, size * kMi, 1, kFullGrid, 256, 2 * step);
    });
    add_cases("write-word" + of, {1, 4},
              [=](Bench& b, unsigned step) { time_writes<Word>(b, size * kMi, 8 * step); });
    add_case("write-halves" + of, [=](Bench& bench) {
      auto* items = bench.device<uint4>(size * kMi / 16);
      time_grid(bench, blocks_for(size * kMi / 32), 256, [=] __device__ {
        items[2 * thread_number()] = {threadIdx.x};
        items[2 * thread_number() + 1] = {blockIdx.x};
      });
    });
  }
}

/// Half a million accesses to words at random.
template <class Access>
void add_scattered(const std::string& name, const std::vector<unsigned>& kibibytes, Access access) {
  add_cases(name, kibibytes, [=](Bench& bench, unsigned size) {
    Word* words = bench.device<Word>(size * 256);
    Word seed = 0;
    bench.time([&] {
      run_threads<<<512, 256>>>([=, seed = seed += kMi] __device__ {
        Word sum = 0;
        for (unsigned i = 0; i < 4; ++i) {
          sum += access(words + (scramble(seed + thread_number() * 4 + i) & (size * 256 - 1)));
        }
        keep(sum, words);
      });
    });
  });
}

void add_random_and_atomic() {
  const std::vector<unsigned> sizes{1024, 8192, 262144, 4194304};
  add_scattered("random-read", sizes, [] __device__(Word * word) { return __ldcg(word); });
  add_scattered("random-write", sizes, [] __device__(Word * word) { return *word = 0; });
  add_scattered("random-add", {1, 16, 1024, 262144},
                [] __device__(Word * word) { return atomicAdd(word, 1), 0U; });
  // Each warp adds to this many neighbouring words, the same for all, or with 0 to its own line.
  add_cases("add-words", {0, 1, 8, 32}, [](Bench& bench, unsigned count) {
    auto* numbers = bench.device<float>(kFullGrid * 256);
    time_grid(bench, kFullGrid, 256, [=] __device__ {
      if (count == 0) {
        for (unsigned i = 0; i < 8; ++i) {
          atomicAdd(numbers + thread_number(), 1.0F);
        }
      } else if (threadIdx.x % 32 < count) {
        atomicAdd(numbers + threadIdx.x % 32, 1.0F);
      }
    });
  });
  // The first word of this many neighbouring lines, which a warp's lanes share out, or the warps.
  for (const bool by_lane : {true, false}) {
    add_cases(by_lane ? "add-lines-by-lane" : "add-lines-by-warp", {2, 4, 8, 32},
              [=](Bench& bench, unsigned lines) {
                Word* words = bench.device<Word>(lines * 32);
                time_grid(bench, kSms * 2, 256, [=] __device__ {
                  const unsigned line = (by_lane ? threadIdx.x : thread_number() / 32) % lines;
                  atomicAdd(words + line * 32, threadIdx.x);
                });
              });
  }
  add_case("add-one-word", [](Bench& bench) {
    auto* number = bench.device<float>(1);
    time_grid(bench, kSms, 256, [=] __device__ { atomicAdd(number, 1.0F); });
  });
}

/// Cycles for each of a thread's dependent accesses, after all SMs have read the memory.
template <class Access>
void add_latency(const std::string& name, const std::vector<unsigned>& sizes, Access access) {
  add_cases(name, sizes, [=](Bench& bench, unsigned size) {
    Word* words = bench.device<Word>(size * kMi / 4);
    auto* seed = bench.device<Word>(1);
    cudaMemset(words, 0, size * kMi);
    const unsigned lines = size * kMi / 128;
    read_cycles(bench, 1, 512, [=] __device__ {
      Word at = *seed += 1024;
#pragma unroll 1
      for (unsigned i = 0; i < 512; ++i) {
        at += 1 + access(words + __umulhi(at * 0x9e3779b9, lines) * 32);
      }
      return at;
    });
  });
}

unsigned percentile_of(const unsigned* on_device, unsigned count, unsigned percentile) {
  std::vector<unsigned> sorted(count);
  cudaMemcpy(sorted.data(), on_device, count * sizeof(unsigned), cudaMemcpyDefault);
  std::sort(sorted.begin(), sorted.end());
  return sorted[count * percentile / 100];
}

/// A percentile of the cycles that one thread's loads take, each of a line that it has not read.
/// The lines lie in the L2, where a copy engine has put them, or in DRAM.
void add_first_reads(const std::string& name, const std::vector<unsigned>& percentiles,
                     bool is_in_l2) {
  add_cases(name, percentiles, [=](Bench& bench, unsigned percentile) {
    constexpr unsigned kLoads = 1024;
    constexpr unsigned kLines = 64 * kKi;
    Word* words = bench.device<Word>(kLines * 32);
    auto* cycles = bench.device<unsigned>(kLoads);
    if (is_in_l2) {
      cudaMemcpy(words, bench.pinned<Word>(kLines * 32), kLines * 128, cudaMemcpyDefault);
    } else {
      run_threads<<<blocks_for(kMi), 256>>>([others = bench.device<Word>(32 * kMi)] __device__ {
        keep(__ldcg(others + thread_number() * 32), others);
      });
    }
    unsigned first = 0;
    bench.read("cycles", [&] {
      run_threads<<<1, 1>>>([=, first = first += kLoads] __device__ {
        __shared__ unsigned taken[kLoads];
#pragma unroll 1
        for (unsigned i = 0; i < kLoads; ++i) {
          const unsigned start = clock();
          *static_cast<volatile unsigned*>(taken + i) =
              __ldcg(words + (first + i) * 0x9e3779b9 % kLines * 32);
          taken[i] = clock() - start;
        }
        for (unsigned i = 0; i < kLoads; ++i) {
          cycles[i] = taken[i];
        }
      });
      return percentile_of(cycles, kLoads, percentile);
    });
  });
}

/// The median cycles of a load, while all threads stream 64 MiB, and some blocks write theirs back.
void add_loaded_latency(const char* name, unsigned written_blocks_of_two) {
  add_case(name, [=](Bench& bench) {
    constexpr unsigned kBlocks = 64 * kMi / 16 / 256;
    auto* items = bench.device<uint4>(kBlocks * 256);
    auto* cycles = bench.device<unsigned>(kBlocks);
    bench.read("cycles", [&] {
      run_threads<<<kBlocks, 256>>>([=] __device__ {
        [[maybe_unused]] __shared__ Word arrived[256];
        const unsigned start = clock();
        const uint4 item = items[thread_number()];
        *static_cast<volatile Word*>(arrived + threadIdx.x) = item.x ^ item.y ^ item.z ^ item.w;
        if (const unsigned end = clock(); threadIdx.x == 0) {
          cycles[blockIdx.x] = end - start;
        }
        if (blockIdx.x % 2 < written_blocks_of_two) {
          items[thread_number()] = {item.y, item.z, item.w, item.x};
        }
      });
      return percentile_of(cycles, kBlocks, 50);
    });
  });
}

void add_latencies() {
  add_loaded_latency("loaded-latency-read", 0);
  add_loaded_latency("loaded-latency-mixed", 1);
  add_loaded_latency("loaded-latency-update", 2);
  // Half of the lines are in the far partition, and the slowest loads have met a refresh.
  add_first_reads("l2-percentile", {25, 75}, true);
  add_first_reads("dram-percentile", {25, 70, 90, 95, 99}, false);
  add_latency("latency", {1, 16, 128}, [] __device__(Word * word) { return __ldcg(word); });
  add_latency("atomic-latency", {1}, [] __device__(Word * word) { return atomicOr(word, 0); });
  add_latency("fence-latency", {1},
              [] __device__(Word * word) { return *word = 0, __threadfence(), 0U; });
  add_case("near-latency", [](Bench& bench) {
    Word* words = bench.filled(512 * 32, [](Word) { return 0U; });
    read_cycles(bench, 1, 512, [=] __device__ {
      Word at = 0;
#pragma unroll 1
      for (unsigned i = 0; i < 512; ++i) {
        at += 32 + __ldcg(words + at);
      }
      return at;
    });
  });
  add_case("host-latency", [](Bench& bench) {
    Word* word = bench.pinned<Word>(1);
    *word = 0;
    read_cycles(bench, 1, 32, [=] __device__ {
      Word at = 0;
      for (unsigned i = 0; i < 32; ++i) {
        at = __ldcv(word + at);
      }
      return at;
    });
  });
}

const bool added = (add_streams(), add_random_and_atomic(), add_latencies(), true);

}  // namespace
}  // namespace weft::accuracy
