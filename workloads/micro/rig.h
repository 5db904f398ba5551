#pragma once

#include <functional>
#include <map>
#include <string>

#include "sim/runtime/runtime.h"
#include "workloads/micro/arguments.h"

namespace weft::micro {

/// A queue on one GPU, and ways of timing work on it that mean the same on every backend.
class Rig {
 public:
  /// `repeats` is how often `median` measures. Once is enough for a simulation.
  Rig(Runtime& runtime, unsigned repeats, GpuId gpu = {});

  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] const DeviceInfo& device() const { return runtime_.device(gpu_); }
  [[nodiscard]] StreamId stream() const { return stream_; }
  Address allocate(Bytes size) { return runtime_.allocate(gpu_, size); }

  template <class... Arguments>
  void launch(const std::string& name, const isa::LaunchShape& shape,
              const Arguments&... arguments) {
    runtime_.launch_with(stream_, kernel(name), shape, arguments...);
  }
  KernelId kernel(const std::string& name);

  /// Both wait for the copy.
  void upload(Address to, std::span<const std::byte> bytes);
  void download(std::span<std::byte> bytes, Address from);

  /// Keeps a queue busy for about this long.
  void hold(StreamId stream, Time duration);
  /// The time between two events around what `submit` submits. It is all queued behind a busy
  /// kernel first, so that the host's speed plays no part, if `head_start` is enough for that.
  Time span(StreamId stream, const std::function<void()>& submit, Time head_start = 40_us);
  Time span(const std::function<void()>& submit, Time head_start = 40_us) {
    return span(stream_, submit, head_start);
  }

  /// Runs a kernel that times its own loop, in one block, and returns the cycles for each step.
  /// Throws KernelFault unless the loop's result is `expected`.
  template <class Arguments>
  double cycles_per_step(const std::string& name, unsigned threads, const Arguments& arguments,
                         unsigned turns, std::uint64_t expected) {
    launch(name, {{}, {threads}}, arguments);
    return static_cast<double>(checked_cycles(name, expected)) / (turns * kUnroll);
  }
  [[nodiscard]] LoopArguments loop(std::uint64_t start, unsigned warm_up_turns,
                                   unsigned turns) const {
    return {reading_.value(), start, warm_up_turns, turns};
  }

  double median(const std::function<double()>& measure) const;

 private:
  std::uint64_t checked_cycles(const std::string& name, std::uint64_t expected);

  Runtime& runtime_;
  unsigned repeats_;
  GpuId gpu_;
  StreamId stream_;
  EventId before_;
  EventId after_;
  Address reading_;
  std::map<std::string, KernelId> kernels_;
};

/// Throws KernelFault if a microbenchmark's result is wrong, which would make its time meaningless.
void require_result(const std::string& name, std::uint64_t actual, std::uint64_t expected);

}  // namespace weft::micro
