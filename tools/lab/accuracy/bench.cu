// Usage: PROGRAM --list, or PROGRAM REPEATS [PATTERN]...
// Prints a line for each case: its name, median, unit, spread and the digest of its output.
#include <fnmatch.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

struct Case {
  std::string name;
  std::function<void(Bench&)> run;
};

std::vector<Case>& all_cases() {
  static std::vector<Case> cases;
  return cases;
}

void require_success(const std::string& name) {
  cudaDeviceSynchronize();
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    std::fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(status));
    std::exit(1);
  }
}

}  // namespace

__global__ void keep_busy(unsigned cycles) {
  for (const auto start = clock64(); clock64() - start < cycles;) {
    __nanosleep(500);
  }
}

double microseconds_between(cudaEvent_t start, cudaEvent_t end) {
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  return milliseconds * 1000.0;
}

Bench::Bench(unsigned repeats) : repeats_(repeats), start_(new_event()), end_(new_event()) {}

Bench::~Bench() {
  for (const Action& release : releases_) {
    release();
  }
}

void* Bench::allocate(std::size_t bytes, bool is_pinned) {
  void* memory = nullptr;
  is_pinned ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes);
  releases_.emplace_back([=] { is_pinned ? cudaFreeHost(memory) : cudaFree(memory); });
  return memory;
}

cudaStream_t Bench::new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  releases_.emplace_back([=] { cudaStreamDestroy(stream); });
  return stream;
}

cudaEvent_t Bench::new_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, flags);
  releases_.emplace_back([=] { cudaEventDestroy(event); });
  return event;
}

double Bench::between_events(const Action& work) {
  cudaEventRecord(start_);
  work();
  cudaEventRecord(end_);
  return microseconds_between(start_, end_);
}

void Bench::time(const Action& work, const Action& prepare, unsigned calls) {
  constexpr unsigned kCyclesForEachCall = 20'000;
  read("us", [&] {
    if (prepare) {
      prepare();
    }
    keep_busy<<<1, 1>>>(kCyclesForEachCall * (calls + 4));
    return between_events(work);
  });
}

void Bench::time_with_host(const Action& work) {
  read("us", [&] { return between_events(work); });
}

void Bench::read(const char* unit, const std::function<double()>& measure) {
  unit_ = unit;
  measure();
  for (unsigned repeat = 0; repeat < repeats_; ++repeat) {
    readings_.push_back(measure());
  }
  std::sort(readings_.begin(), readings_.end());
}

void Bench::add_to_digest(const void* output, std::size_t bytes) {
  std::vector<Word> words(std::min(bytes, 256 * kKi) / sizeof(Word));
  cudaMemcpy(words.data(), output, words.size() * sizeof(Word), cudaMemcpyDefault);
  for (const Word word : words) {
    digest_ = scramble(digest_ + word + 1);
  }
}

void Bench::print(const std::string& name) const {
  const auto quartile = [&](std::size_t i) { return readings_[(readings_.size() - 1) * i / 4]; };
  std::printf("%s,%.5g,%s,%.3f,%08x\n", name.c_str(), quartile(2), unit_,
              (quartile(3) - quartile(1)) / quartile(2), digest_);
  std::fflush(stdout);
}

bool add_case(const std::string& name, std::function<void(Bench&)> run) {
  all_cases().push_back({name, std::move(run)});
  return true;
}

bool add_cases(const std::string& name, const std::vector<unsigned>& sizes,
               const std::function<void(Bench&, unsigned)>& run) {
  for (const unsigned size : sizes) {
    add_case(name + "-" + std::to_string(size), [=](Bench& bench) { run(bench, size); });
  }
  return true;
}

}  // namespace weft::accuracy

int main(int argc, char** argv) {
  using namespace weft::accuracy;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool lists = !words.empty() && words[0] == "--list";
  const int repeats = words.empty() ? 0 : std::atoi(words[0].c_str());
  if (!lists && repeats < 1) {
    std::fprintf(stderr, "usage: %1$s --list, or %1$s REPEATS [PATTERN]...\n", argv[0]);
    return 2;
  }
  for (const Case& one : all_cases()) {
    const auto fits = [&](auto& pattern) {
      return ::fnmatch(pattern.c_str(), one.name.c_str(), 0) == 0;
    };
    if (lists) {
      std::puts(one.name.c_str());
    } else if (words.size() == 1 || std::any_of(words.begin() + 1, words.end(), fits)) {
      Bench bench(repeats);
      one.run(bench);
      require_success(one.name);
      bench.print(one.name);
    }
  }
}
