// A workload: the host program for rescan.cu.
#include <algorithm>
#include <string>

#include "sim/core/schema.h"
#include "workloads/catalog.h"
#include "workloads/common/host_buffer.h"

namespace {

using namespace weft;

/// Sums one array several times over, on the first GPU.
class Rescan final : public Workload {
 public:
  void describe(Schema& schema) override {
    schema.number("size", size_, {4_B, 4_GiB}, "Of the array");
    schema.number("passes", passes_, {1, 1000}, "How often it is read");
  }

  void validate() const override {
    if (size_.count() % sizeof(unsigned) != 0) {
      throw SettingError("size", "the array holds whole words; use a multiple of 4 B");
    }
  }

  void prepare(Runtime& runtime) override {
    const GpuId gpu{0};
    kernel_ = runtime.load_kernel(gpu, "rescan", "add_words");
    stream_ = runtime.create_stream(gpu);
    blocks_ = runtime.device(gpu).sms;
    words_.allocate(runtime, HostMemoryKind::Pinned, size_);
    sums_.allocate(runtime, HostMemoryKind::Pinned, sums_size());
    fill_seeded(words_.bytes(), 1);
    gpu_words_ = runtime.allocate(gpu, size_);
    gpu_sums_ = runtime.allocate(gpu, sums_size());
  }

  void run(Runtime& runtime) override {
    std::ranges::fill(sums_.items<unsigned>(), 0);
    runtime.copy(stream_, gpu_sums_, sums_.at({}), sums_size());
    runtime.copy(stream_, gpu_words_, words_.at({}), size_);
    const auto count = static_cast<unsigned>(words_.items<unsigned>().size());
    for (unsigned pass = 0; pass < passes_; ++pass) {
      runtime.launch_with(stream_, kernel_, {{blocks_}, {kThreads}}, gpu_words_, count, gpu_sums_);
    }
    runtime.copy(stream_, sums_.at({}), gpu_sums_, sums_size());
    runtime.synchronize(stream_);
  }

  [[nodiscard]] Verdict verify() const override {
    const std::span<const unsigned> words = words_.items<unsigned>();
    std::vector<unsigned> expected(sums_.items<unsigned>().size());
    for (std::size_t index = 0; index < words.size(); ++index) {
      expected[index % expected.size()] += passes_ * words[index];
    }
    const bool matches = std::ranges::equal(expected, sums_.items<unsigned>());
    return {matches, matches ? "all sums match the host's" : "a sum differs from the host's"};
  }

  [[nodiscard]] std::span<const std::byte> output() const override { return sums_.bytes(); }
  [[nodiscard]] std::string title() const override {
    return std::to_string(passes_) + " passes over " + brief(size_);
  }
  [[nodiscard]] WorkDone work() const override { return {size_.count() * passes_, "bytes"}; }

 private:
  static constexpr unsigned kThreads = 1024;

  [[nodiscard]] Bytes sums_size() const { return Bytes{sizeof(unsigned)} * kThreads * blocks_; }

  Bytes size_ = 1_MiB;
  unsigned passes_ = 8;

  KernelId kernel_{};
  StreamId stream_{};
  unsigned blocks_ = 0;
  HostBuffer words_;
  HostBuffer sums_;
  Address gpu_words_;
  Address gpu_sums_;
};

const WorkloadRegistration<Rescan> kRescan{"rescan", "Sums one array several times over"};

}  // namespace
