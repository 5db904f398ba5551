// Short launches, pipelines and copies. A size is in KiB.
#include <algorithm>
#include <numeric>

#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

__global__ void step(const Word* in, Word* out) {
  out[thread_number()] = in[thread_number()] * 5 + 1;
}

__global__ void halve(const Word* in, Word* out, unsigned count) {
  if (thread_number() < count) {
    out[thread_number()] = in[thread_number()] + in[thread_number() + count];
  }
}

__global__ void stir(Word* words) {
  Word x = words[thread_number()];
  for (unsigned i = 0; i < 4; ++i) {
    x = scramble(x);
  }
  words[thread_number()] = x;
}

void add_launches() {
  add_cases("learn/steps", {4, 256}, [](Bench& bench, unsigned size) {
    const unsigned count = size * 256;
    Word* words = bench.random_words(21 * count);
    bench.time(
        [=] {
          for (unsigned i = 0; i < 20; ++i) {
            step<<<blocks_for(count), 256>>>(words + i * count, words + (i + 1) * count);
          }
        },
        {}, 20);
    bench.check(words + 20 * count, count);
  });
  add_cases("report/halvings", {64, 4096}, [](Bench& bench, unsigned size) {
    const Word* in = bench.random_words(size * 256);
    Word* out = bench.device<Word>(size * 128);
    bench.time(
        [=] {
          for (unsigned count = size * 128; count != 0; count /= 2) {
            halve<<<blocks_for(count), 256>>>(count == size * 128 ? in : out, out, count);
          }
        },
        {}, 20);
    bench.check(out, 1);
  });
}

/// Eight chunks go up, through a kernel and down. The host's calls count.
void time_pipeline(Bench& bench, unsigned size, unsigned stream_count) {
  const std::size_t chunk = size * 256 / 8;
  Word* host = bench.pinned<Word>(16 * chunk);
  Word* device = bench.device<Word>(8 * chunk);
  std::iota(host, host + 8 * chunk, 0);
  std::vector<cudaStream_t> streams(stream_count);
  std::generate(streams.begin(), streams.end(), [&] { return bench.new_stream(); });
  bench.time_with_host([=] {
    for (std::size_t i = 0; i < 8; ++i) {
      cudaStream_t stream = streams[i % stream_count];
      cudaMemcpyAsync(device + i * chunk, host + i * chunk, chunk * 4, cudaMemcpyDefault, stream);
      stir<<<blocks_for(chunk), 256, 0, stream>>>(device + i * chunk);
      cudaMemcpyAsync(host + (8 + i) * chunk, device + i * chunk, chunk * 4, cudaMemcpyDefault,
                      stream);
    }
  });
  bench.check(host + 15 * chunk, chunk);
}

void time_copy(Bench& bench, unsigned size, bool is_upload) {
  Word* host = bench.pinned<Word>(size * 256);
  Word* device = bench.random_words(size * 256);
  std::iota(host, host + size * 256, 0);
  Word* to = is_upload ? device : host;
  bench.time(
      [=] { cudaMemcpyAsync(to, is_upload ? host : device, size * kKi, cudaMemcpyDefault); });
  bench.check(to, size * 256);
}

void add_transfers() {
  add_cases("learn/host/two-streams", {512, 8192},
            [](Bench& b, unsigned n) { time_pipeline(b, n, 2); });
  add_cases("report/host/one-stream", {2048}, [](Bench& b, unsigned n) { time_pipeline(b, n, 1); });
  add_cases("report/host/four-streams", {1024, 12288},
            [](Bench& b, unsigned n) { time_pipeline(b, n, 4); });
  add_cases("report/host/upload", {100, 3000, 20000},
            [](Bench& b, unsigned n) { time_copy(b, n, true); });
  add_cases("report/host/download", {100, 3000, 20000},
            [](Bench& b, unsigned n) { time_copy(b, n, false); });
}

const bool added = (add_launches(), add_transfers(), true);

}  // namespace
}  // namespace weft::accuracy
