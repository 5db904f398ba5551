// What the microbenchmarks and the validation suite share. Both are ordinary CUDA programs, which
// run unchanged on a card and under `weftsim exec`.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace weft::accuracy {

using Word = std::uint32_t;
using Action = std::function<void()>;

constexpr std::size_t kKi = 1 << 10;
constexpr std::size_t kMi = 1 << 20;
/// Of the cards that were measured. Grids are sized for it.
constexpr unsigned kSms = 132;

__host__ __device__ inline Word scramble(Word x) {
  x = (x ^ x >> 16) * 0x7feb352d;
  x = (x ^ x >> 15) * 0x846ca68b;
  return x ^ x >> 16;
}

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned thread_count() { return gridDim.x * blockDim.x; }

inline unsigned blocks_for(std::size_t threads, unsigned block = 256) {
  return static_cast<unsigned>((threads + block - 1) / block);
}

/// Sleeps for about that long, so that work can be queued behind it.
__global__ void keep_busy(unsigned cycles);

/// Waits for the second event.
double microseconds_between(cudaEvent_t start, cudaEvent_t end);

/// The memory, the stream and the clock of one case.
class Bench {
 public:
  explicit Bench(unsigned repeats);
  ~Bench();
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;

  /// Its contents are undefined.
  template <class T>
  T* device(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), false));
  }
  template <class T>
  T* pinned(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), true));
  }
  /// Element i is `make(i)`.
  template <class Make>
  auto* filled(std::size_t count, Make make) {
    std::vector<decltype(make(Word{}))> values(count);
    for (Word i = 0; i < count; ++i) {
      values[i] = make(i);
    }
    auto* memory = device<decltype(make(Word{}))>(count);
    cudaMemcpy(memory, values.data(), count * sizeof(values[0]), cudaMemcpyDefault);
    return memory;
  }
  Word* random_words(std::size_t count) { return filled(count, scramble); }
  /// From 0 to 1.
  template <class Float>
  Float* random_floats(std::size_t count) {
    return filled(count, [](Word i) { return static_cast<Float>(scramble(i) % 4096) / 4096; });
  }
  cudaStream_t new_stream();
  cudaEvent_t new_event(unsigned flags = cudaEventDefault);

  /// Reads the median time between two events round the work, in the default stream, after one run
  /// to warm up. It is queued behind a busy kernel, so that the host's calls stay out. `prepare` is
  /// not timed.
  void time(const Action& work, const Action& prepare = {}, unsigned calls = 1);
  /// The same on an idle GPU, so that the host's calls count.
  void time_with_host(const Action& work);
  /// Reads the median of what `measure` returns, after one run to warm up.
  void read(const char* unit, const std::function<double()>& measure);

  /// Adds the first 256 KiB or less of an output to the case's digest.
  template <class T>
  void check(const T* output, std::size_t count) {
    add_to_digest(output, count * sizeof(T));
  }

  void print(const std::string& name) const;

 private:
  void* allocate(std::size_t bytes, bool is_pinned);
  void add_to_digest(const void* output, std::size_t bytes);
  double between_events(const Action& work);

  unsigned repeats_;
  std::vector<Action> releases_;
  cudaEvent_t start_;
  cudaEvent_t end_;
  std::vector<double> readings_;
  const char* unit_ = "";
  Word digest_ = 0;
};

/// Adds the case NAME, or a case NAME-SIZE for each size, to the program.
bool add_case(const std::string& name, std::function<void(Bench&)> run);
bool add_cases(const std::string& name, const std::vector<unsigned>& sizes,
               const std::function<void(Bench&, unsigned)>& run);

}  // namespace weft::accuracy
