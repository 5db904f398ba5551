// Short kernels in streams that are chained by events. The last number of a name counts the
// streams.
#include <numeric>

#include "tools/lab/accuracy/streams.cuh"

namespace weft::accuracy {
namespace {

__global__ void churn(const Word* in, Word* out, unsigned rounds) {
  Word x = in[thread_number()];
  for (unsigned i = 0; i < rounds; ++i) {
    x = scramble(x + i);
  }
  out[thread_number()] = x;
}

struct Shape {
  unsigned event_flags;
  unsigned words;  ///< In a chunk.
  unsigned rounds;
  unsigned chunks;
};

void launch(const Shape& shape, cudaStream_t stream, const Word* in, Word* out) {
  churn<<<blocks_for(shape.words), 256, 0, stream>>>(in, out, shape.rounds);
}

enum class Flow { Forward, TwoBuffers, WithCopies, WithHost };

/// Timed in the default stream, as most programs do, which makes that one more stream that waits.
void time_stages(Bench& bench, const Shape& shape, unsigned count, Flow flow) {
  const Streams streams(bench, count, shape.event_flags);
  const std::size_t all = std::size_t{shape.words} * shape.chunks;
  Word* device = bench.random_words((count + 1) * all);
  Word* host = bench.pinned<Word>(2 * all);
  std::iota(host, host + all, 0);
  const Action run = [&] {
    streams.pipeline(shape.chunks, flow == Flow::TwoBuffers, [&](unsigned stage, unsigned chunk) {
      const std::size_t at = std::size_t{chunk} * shape.words;
      Word* in = device + stage * all + at;
      if (flow != Flow::WithCopies || (stage > 0 && stage + 1 < count)) {
        launch(shape, streams[stage], in, in + all);
      } else {
        cudaMemcpyAsync(stage == 0 ? in + all : host + all + at, stage == 0 ? host + at : in,
                        shape.words * sizeof(Word), cudaMemcpyDefault, streams[stage]);
      }
    });
  };
  flow == Flow::WithHost ? bench.time_with_host(run) : bench.time(run, {}, shape.chunks * count);
  bench.check(flow == Flow::WithCopies ? host + all : device + count * all, all);
}

/// In each step one kernel feeds one in every stream, and the next step waits for them all.
void time_fans(Bench& bench, const Shape& shape, unsigned count) {
  const Streams streams(bench, count, shape.event_flags);
  Word* words = bench.random_words((count + 2) * shape.words);
  const auto part = [&](unsigned index) { return words + index * shape.words; };
  bench.time(
      [&] {
        for (unsigned step = 0; step < shape.chunks; ++step) {
          launch(shape, streams[0], part(step == 0 ? 0 : count + 1), part(1));
          streams.fork();
          for (unsigned index = 0; index < count; ++index) {
            launch(shape, streams[index], part(1), part(2 + index));
          }
          streams.join();
        }
      },
      {}, shape.chunks * (count + 1));
  bench.check(part(count + 1), shape.words);
}

void add_chained(const std::string& events, unsigned flags) {
  const auto add = [&](const std::string& name, const std::vector<unsigned>& counts, Shape shape,
                       Flow flow) {
    add_cases("chained/host/" + name + "-" + events, counts,
              [=](Bench& bench, unsigned count) { time_stages(bench, shape, count, flow); });
  };
  add("short", {3, 4, 5, 6}, {flags, 1024, 4, 16}, Flow::Forward);
  add("longer", {3, 6}, {flags, 2048, 120, 8}, Flow::Forward);
  add("two-buffers", {4, 5}, {flags, 4096, 16, 10}, Flow::TwoBuffers);
  add("with-copies", {3, 5}, {flags, 16384, 8, 10}, Flow::WithCopies);
  add("with-calls", {4}, {flags, 4096, 8, 10}, Flow::WithHost);
  add_cases("chained/host/fans-" + events, {3, 5}, [=](Bench& bench, unsigned count) {
    time_fans(bench, {flags, 2048, 24, 6}, count);
  });
}

const bool added =
    (add_chained("untimed", cudaEventDisableTiming), add_chained("timed", cudaEventDefault), true);

}  // namespace
}  // namespace weft::accuracy
