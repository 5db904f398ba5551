// What it costs to have work in several streams. Lengths are in microseconds, and sizes in KiB.
#include "tools/lab/accuracy/streams.cuh"

namespace weft::accuracy {
namespace {

constexpr unsigned kCyclesPerMicrosecond = 1980;
constexpr unsigned kHops = 24;
constexpr unsigned kChunks = 12;

__global__ void spin(unsigned cycles) {
  for (const unsigned start = clock(); static_cast<unsigned>(clock()) - start < cycles;) {
  }
}

void work(cudaStream_t stream, unsigned length) {
  spin<<<1, 1, 0, stream>>>(length * kCyclesPerMicrosecond);
}

/// From the first stream's start to the end of the one that `submit` returns. Their own events time
/// it, behind a busy kernel, so that neither the host nor the default stream takes part.
void time_streams(Bench& bench, const Streams& streams, unsigned commands,
                  const std::function<unsigned()>& submit) {
  cudaEvent_t start = bench.new_event();
  cudaEvent_t end = bench.new_event();
  bench.read("us", [&] {
    keep_busy<<<1, 1, 0, streams[0]>>>(24'000 * (commands + 4));
    cudaEventRecord(start, streams[0]);
    cudaEventRecord(end, streams[submit()]);
    cudaDeviceSynchronize();
    return microseconds_between(start, end);
  });
}

/// Kernels that each wait for the one before, in every `step`th stream of the first `count`.
unsigned go_round(const Streams& streams, unsigned count, unsigned step = 1) {
  for (unsigned hop = 0; hop < kHops; ++hop) {
    work(streams[hop * step % count], 2);
    streams.order(hop * step % count, (hop + 1) * step % count);
  }
  return kHops * step % count;
}

void add_fetchers() {
  // Two streams, this far apart in the order in which all were first used.
  add_cases("pair", {1, 2, 3, 4, 8}, [](Bench& bench, unsigned distance) {
    const Streams streams(bench, 2 * distance, cudaEventDisableTiming);
    for (unsigned index = 0; index < streams.size(); ++index) {
      work(streams[index], 100);
    }
    time_streams(bench, streams, kHops, [&] { return go_round(streams, 2 * distance, distance); });
  });
  // Two streams, while others wait for their end.
  add_cases("beside", {1, 2, 4, 6}, [](Bench& bench, unsigned waiting) {
    const Streams streams(bench, 2 + waiting, cudaEventDisableTiming);
    time_streams(bench, streams, kHops + waiting, [&] {
      const unsigned last = go_round(streams, 2);
      streams.fork();
      for (unsigned index = 2; index < streams.size(); ++index) {
        work(streams[index], 0);
      }
      return last;
    });
  });
  // Streams that never wait for each other.
  add_cases("apart", {2, 3, 4, 6, 8}, [](Bench& bench, unsigned count) {
    const Streams streams(bench, count, cudaEventDisableTiming);
    time_streams(bench, streams, kChunks * count, [&] {
      streams.fork();
      for (unsigned index = 0; index < kChunks * count; ++index) {
        work(streams[index % count], 0);
      }
      streams.join();
      return 0;
    });
  });
}

/// Each letter is a stage: a kernel, an upload, a download, or a copy within the GPU.
void time_stages(Bench& bench, unsigned flags, const std::string& stages, unsigned length,
                 unsigned size, unsigned chunks = kChunks, bool has_two_buffers = false) {
  const Streams streams(bench, stages.size(), flags);
  char* host = bench.pinned<char>(2 * size * kKi + 1);
  char* device = bench.device<char>(2 * size * kKi + 1);
  time_streams(bench, streams, chunks * streams.size(), [&] {
    streams.pipeline(chunks, has_two_buffers, [&](unsigned stage, unsigned) {
      if (stages[stage] == 'k') {
        work(streams[stage], length);
      } else {
        cudaMemcpyAsync((stages[stage] == 'd' ? host : device) + size * kKi,
                        stages[stage] == 'u' ? host : device, size * kKi, cudaMemcpyDefault,
                        streams[stage]);
      }
    });
    return streams.size() - 1;
  });
}

void add_chained(const std::string& events, unsigned flags) {
  add_cases("ring-" + events, {2, 3, 4, 6, 8}, [=](Bench& bench, unsigned count) {
    const Streams streams(bench, count, flags);
    time_streams(bench, streams, kHops, [&] { return go_round(streams, count); });
  });
  for (const unsigned count : {2, 3, 4, 5, 6}) {
    const std::string name = "-" + events + "-" + std::to_string(count);
    const std::string stages(count, 'k');
    add_cases("stages" + name, {0, 2, 5, 20},
              [=](Bench& bench, unsigned length) { time_stages(bench, flags, stages, length, 0); });
    add_cases("buffered" + name, {2, 20}, [=](Bench& bench, unsigned length) {
      time_stages(bench, flags, stages, length, 0, kChunks, true);
    });
    add_cases("depth" + name, {1, 4, 32}, [=](Bench& bench, unsigned chunks) {
      time_stages(bench, flags, stages, 2, 0, chunks);
    });
  }
  const std::string prefix = "stages-" + events + "-";
  for (const std::string stages : {"ukd", "ukkd", "ukkkkd", "kck"}) {
    add_cases(prefix + stages, {4, 256},
              [=](Bench& bench, unsigned size) { time_stages(bench, flags, stages, 2, size); });
  }
}

const bool added = (add_fetchers(), add_chained("untimed", cudaEventDisableTiming),
                    add_chained("timed", cudaEventDefault), true);

}  // namespace
}  // namespace weft::accuracy
