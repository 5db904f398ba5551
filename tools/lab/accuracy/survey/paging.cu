// Address translation and managed memory. Sizes are in MiB.
#include <chrono>
#include <cstring>

#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

constexpr unsigned kReads = 512;

/// Each read waits for the last, and takes another line of the span, whose contents are zero.
__global__ void scatter(const Word* words, std::size_t lines, Word seed, Word* sink) {
  Word state = scramble(thread_number() + seed);
  for (unsigned i = 0; i < kReads; ++i) {
    state = scramble(state + 1 + __ldcg(words + state % lines * 32));
  }
  sink[thread_number()] = state;
}

/// Reads a word of every `stride`, in order or in a shuffled one. `count` is a power of two.
__global__ void visit(const Word* words, unsigned count, unsigned stride, bool shuffles,
                      Word* sink) {
  Word sum = 0;
  for (unsigned i = thread_number(); i < count; i += thread_count()) {
    sum += words[std::size_t{shuffles ? i * 0x9e3779b1U % count : i} * stride];
  }
  sink[thread_number()] = sum;
}

void add_translation(const std::string& name, unsigned blocks, unsigned threads) {
  add_cases(name, {16, 64, 256, 1024, 4096, 8192, 16384, 32768, 49152, 65536, 73728},
            [=](Bench& bench, unsigned size) {
              Word* words = bench.device<Word>(size * kMi / sizeof(Word));
              Word* sink = bench.device<Word>(blocks * threads);
              cudaMemset(words, 0, size * kMi);
              Word seed = 0;
              bench.time([&] {
                scatter<<<blocks, threads>>>(words, size * kMi / 128, seed += kMi, sink);
              });
            });
}

constexpr cudaMemLocation kHost{cudaMemLocationTypeHost, 0};
constexpr cudaMemLocation kGpu{cudaMemLocationTypeDevice, 0};

using Managed = std::function<void(Word* words, std::size_t bytes, Word* sink)>;

/// The host's time for `timed`, in fresh managed memory after `prepare`.
void add_managed(const std::string& name, const Managed& prepare, const Managed& timed) {
  add_cases("managed-" + name, {2, 16, 128}, [=](Bench& bench, unsigned size) {
    Word* sink = bench.device<Word>(kSms * kKi);
    bench.read("us", [&] {
      Word* words = nullptr;
      cudaMallocManaged(&words, size * kMi);
      prepare(words, size * kMi, sink);
      cudaDeviceSynchronize();
      const auto start = std::chrono::steady_clock::now();
      timed(words, size * kMi, sink);
      cudaDeviceSynchronize();
      const std::chrono::duration<double, std::micro> time =
          std::chrono::steady_clock::now() - start;
      cudaFree(words);
      return time.count();
    });
  });
}

Managed reads(unsigned stride, bool shuffles = false) {
  return [=](Word* words, std::size_t bytes, Word* sink) {
    visit<<<kSms, kKi>>>(words, bytes / sizeof(Word) / stride, stride, shuffles, sink);
  };
}

void add_paging() {
  const Managed write = [](Word* words, std::size_t bytes, Word*) { std::memset(words, 1, bytes); };
  const Managed prefetch = [](Word* words, std::size_t bytes, Word*) {
    cudaMemPrefetchAsync(words, bytes, kGpu, 0);
  };
  const auto advise = [](cudaMemoryAdvise advice, cudaMemLocation place) -> Managed {
    return
        [=](Word* words, std::size_t bytes, Word*) { cudaMemAdvise(words, bytes, advice, place); };
  };
  const auto all = [](const std::vector<Managed>& steps) -> Managed {
    return [=](Word* words, std::size_t bytes, Word* sink) {
      for (const Managed& step : steps) {
        step(words, bytes, sink);
        cudaDeviceSynchronize();
      }
    };
  };
  add_managed("first-touch", all({}), reads(1));
  add_managed("streamed", write, reads(1));
  add_managed("every-64k", write, reads(16 * kKi));
  add_managed("every-2m", write, reads(512 * kKi));
  add_managed("shuffled", write, reads(32, true));
  add_managed("prefetch", write, prefetch);
  add_managed("resident", all({write, prefetch}), reads(1));
  add_managed("back-to-host", all({write, prefetch}), write);
  add_managed("read-mostly", all({write, advise(cudaMemAdviseSetReadMostly, kGpu)}), reads(1));
  add_managed("remote",
              all({write, advise(cudaMemAdviseSetPreferredLocation, kHost),
                   advise(cudaMemAdviseSetAccessedBy, kGpu)}),
              reads(1));
}

const bool added =
    (add_translation("scattered-lane", 1, 1), add_translation("scattered-warp", 1, 32),
     add_translation("scattered-gpu", kSms, 512), add_paging(), true);

}  // namespace
}  // namespace weft::accuracy
