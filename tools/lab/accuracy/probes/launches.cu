// The start and end of kernels, blocks, copies and events.
#include <algorithm>

#include "tools/lab/accuracy/probes/probe.cuh"

namespace weft::accuracy {
namespace {

__global__ void nothing() {}

__global__ void hold(unsigned cycles) {
  for (const unsigned start = clock(); static_cast<unsigned>(clock()) - start < cycles;) {
  }
}

template <class Body>
__global__ void run_on_words(Body body, Word* words) {
  body(words);
}

__constant__ Word setting[1024];

void add_kernels() {
  add_case("events", [](Bench& bench) { bench.time([] {}); });
  add_case("events-with-host", [](Bench& bench) { bench.time_with_host([] {}); });
  add_cases("empty", {1, 2, 16}, [](Bench& bench, unsigned count) {
    bench.time(
        [=] {
          for (unsigned i = 0; i < count; ++i) {
            nothing<<<1, 32>>>();
          }
        },
        {}, count);
  });
  add_cases("empty-with-host", {1, 16}, [](Bench& bench, unsigned count) {
    bench.time_with_host([=] {
      for (unsigned i = 0; i < count; ++i) {
        nothing<<<1, 32>>>();
      }
    });
  });
  add_case("long-with-host",
           [](Bench& bench) { bench.time_with_host([] { hold<<<1, 32>>>(20'000); }); });
  add_cases("long", {1, 16}, [](Bench& bench, unsigned count) {
    bench.time(
        [=] {
          for (unsigned i = 0; i < count; ++i) {
            hold<<<1, 32>>>(4000);
          }
        },
        {}, count);
  });
  for (const unsigned blocks : {1U, kSms, kSms * 8}) {
    const std::string size = "-" + std::to_string(blocks);
    add_case("one-wave-empty" + size,
             [=](Bench& b) { b.time([=] { nothing<<<blocks, 256>>>(); }); });
    add_case("one-wave-store" + size, [=](Bench& bench) {
      Word* words = bench.device<Word>(blocks * 256);
      time_grid(bench, blocks, 256, [=] __device__ { words[thread_number()] = 1; });
    });
    add_case("one-wave-update" + size, [=](Bench& bench) {
      Word* words = bench.device<Word>(blocks * 256);
      time_grid(bench, blocks, 256, [=] __device__ { ++words[thread_number()]; });
    });
  }
  add_cases("one-wave-constants", {1, 8}, [](Bench& bench, unsigned lines) {
    Word* words = bench.device<Word>(256);
    time_grid(bench, 1, 256, [=] __device__ {
      Word at = 0;
      for (unsigned i = 0; i < lines; ++i) {
        at += setting[at] + 64;
      }
      words[threadIdx.x] = at;
    });
  });
  add_cases("many-blocks", {32, 128, 256, 512, 1024}, [](Bench& bench, unsigned threads) {
    bench.time([=] { nothing<<<kSms * 100, threads>>>(); });
  });
  // Twenty blocks for each SM, of which it holds one at a time.
  add_cases("block-turnover", {32, 1024}, [](Bench& bench, unsigned threads) {
    cudaFuncSetAttribute(hold, cudaFuncAttributeMaxDynamicSharedMemorySize, 128 * kKi);
    bench.time([=] { hold<<<kSms * 20, threads, 128 * kKi>>>(0); });
  });
  const auto add_turnover = [](const char* name, auto body) {
    add_cases(name, {32, 256, 1024}, [=](Bench& bench, unsigned threads) {
      Word* words = bench.device<Word>(kSms * 20 * kKi);
      const auto kernel = run_on_words<decltype(body)>;
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 128 * kKi);
      bench.time([=] { kernel<<<kSms * 20, threads, 128 * kKi>>>(body, words); });
    });
  };
  add_turnover("turnover-empty", [] __device__(Word*) {});
  add_turnover("turnover-numbered", [] __device__(Word * words) {
    if (thread_number() == ~0U) {
      *words = 1;
    }
  });
  add_turnover("turnover-store", [] __device__(Word * words) { words[thread_number()] = 1; });
  add_turnover("turnover-update", [] __device__(Word * words) { ++words[thread_number()]; });
  // The cycles that the first of eight blocks on an SM takes, which shows who goes first.
  add_case("oldest-block", [](Bench& bench) {
    const auto square = [] __device__ {
      Word x = threadIdx.x;
#pragma unroll 32
      for (unsigned i = 0; i < 128; ++i) {
        x = x * x + 1;
      }
      return x;
    };
    read_cycles(bench, 256, 128, square, kSms * 8);
  });
  add_cases("streams", {1, 4}, [](Bench& bench, unsigned count) {
    std::vector<cudaStream_t> streams(count);
    std::generate(streams.begin(), streams.end(), [&] { return bench.new_stream(); });
    bench.time(
        [=] {
          for (unsigned i = 0; i < 8; ++i) {
            hold<<<1, 32, 0, streams[i % count]>>>(4000);
          }
        },
        {}, 16);
  });
}

/// Sizes are in KiB.
void add_copies() {
  const std::vector<unsigned> sizes{4, 256, 4096, 65536};
  const auto add = [&](const char* name, bool to_host, bool from_host) {
    add_cases(name, sizes, [=](Bench& bench, unsigned size) {
      char* to = to_host ? bench.pinned<char>(size * kKi) : bench.device<char>(size * kKi);
      char* from = from_host ? bench.pinned<char>(size * kKi) : bench.device<char>(size * kKi);
      bench.time([=] { cudaMemcpyAsync(to, from, size * kKi, cudaMemcpyDefault); });
    });
  };
  add("upload", false, true);
  add("download", true, false);
  add("device-copy", false, false);
  add_cases("memset", sizes, [](Bench& bench, unsigned size) {
    char* bytes = bench.device<char>(size * kKi);
    bench.time([=] { cudaMemsetAsync(bytes, 1, size * kKi); });
  });
  add_cases("copy-then-kernel", {1, 8}, [](Bench& bench, unsigned count) {
    char* host = bench.pinned<char>(4 * kKi);
    char* device = bench.device<char>(4 * kKi);
    bench.time(
        [=] {
          for (unsigned i = 0; i < count; ++i) {
            cudaMemcpyAsync(device, host, 4 * kKi, cudaMemcpyDefault);
            nothing<<<1, 32>>>();
          }
        },
        {}, 2 * count);
  });
  add_case("both-ways", [](Bench& bench) {
    constexpr std::size_t kSize = 16 * kMi;
    char* host = bench.pinned<char>(2 * kSize);
    char* device = bench.device<char>(2 * kSize);
    bench.time(
        [=, up = bench.new_stream(), down = bench.new_stream()] {
          cudaMemcpyAsync(device, host, kSize, cudaMemcpyDefault, up);
          cudaMemcpyAsync(host + kSize, device + kSize, kSize, cudaMemcpyDefault, down);
        },
        {}, 4);
  });
}

/// Sixteen commands in streams of their own. Each letter of the pattern is a kernel, an upload, a
/// download or an event; with two streams, they take turns, and each command waits for the last.
void add_chain(const std::string& pattern) {
  add_cases("chain-" + pattern, {1, 2}, [=](Bench& bench, unsigned count) {
    char* host = bench.pinned<char>(4 * kKi);
    char* device = bench.device<char>(4 * kKi);
    const std::vector<cudaStream_t> streams{bench.new_stream(), bench.new_stream()};
    cudaEvent_t event = bench.new_event();
    const auto submit = [=](char command, cudaStream_t stream) {
      if (command == 'k') {
        nothing<<<1, 32, 0, stream>>>();
      } else if (command == 'e') {
        cudaEventRecord(event, stream);
      } else {
        cudaMemcpyAsync(command == 'u' ? device : host, command == 'u' ? host : device, 4 * kKi,
                        cudaMemcpyDefault, stream);
      }
    };
    bench.time(
        [=] {
          for (unsigned i = 0; i < 16; ++i) {
            submit(pattern[i % pattern.size()], streams[i % count]);
            if (count > 1) {
              cudaEventRecord(event, streams[i % 2]);
              cudaStreamWaitEvent(streams[(i + 1) % 2], event);
            }
          }
        },
        {}, 48);
  });
}

/// The same between two streams that are timed by their own events, so that no third takes part.
void add_hops(const std::string& name, unsigned event_flags, bool uploads) {
  add_case(name, [=](Bench& bench) {
    char* host = bench.pinned<char>(4 * kKi);
    char* device = bench.device<char>(4 * kKi);
    const std::vector<cudaStream_t> streams{bench.new_stream(), bench.new_stream()};
    cudaEvent_t event = bench.new_event(event_flags);
    cudaEvent_t start = bench.new_event();
    cudaEvent_t end = bench.new_event();
    bench.read("us", [=] {
      hold<<<1, 1, 0, streams[0]>>>(700'000);
      cudaEventRecord(start, streams[0]);
      for (unsigned i = 0; i < 16; ++i) {
        if (uploads) {
          cudaMemcpyAsync(device, host, 4 * kKi, cudaMemcpyDefault, streams[i % 2]);
        } else {
          nothing<<<1, 32, 0, streams[i % 2]>>>();
        }
        cudaEventRecord(event, streams[i % 2]);
        cudaStreamWaitEvent(streams[(i + 1) % 2], event);
      }
      cudaEventRecord(end, streams[0]);
      return microseconds_between(start, end);
    });
  });
}

void add_chains() {
  add_hops("hops-k-timed", cudaEventDefault, false);
  add_hops("hops-k-untimed", cudaEventDisableTiming, false);
  add_hops("hops-u-timed", cudaEventDefault, true);
  add_hops("hops-u-untimed", cudaEventDisableTiming, true);
  for (const char* pattern : {"k", "u", "d", "ku", "kd", "ud", "ke", "ue"}) {
    add_chain(pattern);
  }
}

const bool added = (add_kernels(), add_copies(), add_chains(), true);

}  // namespace
}  // namespace weft::accuracy
