#pragma once

#include <functional>
#include <map>

#include "tools/cuda/core/host/host_clock.h"

namespace weft::cuda {

/// The host's functions that streams have yet to run. Each runs in a thread of its own.
///
/// Simulated time stands still for one that is quick, and afterwards its stream is held for as long
/// as it slept. A slow one may be waiting for the program, so the other streams go on.
class Callbacks {
 public:
  struct Callback {
    std::function<void()> function;
    /// What to run instead, if a fault keeps the stream from getting there.
    std::function<void(Status)> on_fault{};
  };

  /// `before_each` is called just before a function starts.
  Callbacks(HostClock& clock, Reporter& reporter, std::function<void()> before_each)
      : clock_(clock), reporter_(reporter), before_each_(std::move(before_each)) {}

  CallbackCommand add(Callback callback);
  /// As HostProgram::run_callback.
  CallbackState run(CallbackId function);
  /// Runs a function that no stream waits for. A quick one has ended on return, so that the program
  /// finds the same in every run.
  void run_at_once(std::function<void()> function);
  /// Tells those that have not started of the fault, in the order in which they were added.
  void fail(Status status);
  /// Those that have not started never will, and hold nothing up.
  void cancel() { waiting_.clear(); }
  [[nodiscard]] bool has_any() const { return !waiting_.empty() || !running_.empty(); }

 private:
  class Run;

  HostClock& clock_;
  Reporter& reporter_;
  std::function<void()> before_each_;
  std::uint64_t added_ = 0;
  std::map<CallbackId, Callback> waiting_;
  std::map<CallbackId, std::shared_ptr<Run>> running_;
};

}  // namespace weft::cuda
