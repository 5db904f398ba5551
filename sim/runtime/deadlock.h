// Finding out that a machine will never finish, and saying who waits for what.
#pragma once

#include <string>
#include <vector>

#include "sim/core/error.h"
#include "sim/isa/executor/loop_watch.h"
#include "sim/runtime/host_threads.h"

namespace weft {

/// A kernel with blocks for which no SM has room.
struct CrowdedKernel {
  GpuId gpu;
  std::string name;
  std::uint64_t blocks_left;
};

/// What a machine knows and the warps do not.
struct Standstill {
  std::uint64_t changes = 0;  ///< A count that grows whenever an atomic changes memory.
  std::size_t parked = 0;     ///< Waits that the wait units hold.
  std::vector<CrowdedKernel> crowded;
  bool is_draining = false;  ///< Whether writes from before the trial are still on their way.
};

/// Puts the warps on trial now and then, while the host is blocked.
///
/// Trials take about a ninth of the checks, so a run that merely waits for long pays little.
class DeadlockDetector {
 public:
  /// None while any command or any block is on its way.
  using Probe = std::function<std::optional<Standstill>()>;

  /// With `threads`, a standstill is a deadlock only once none of them may still act.
  explicit DeadlockDetector(HostThreads* threads = nullptr) : threads_(threads) {}

  isa::LoopWatch& watch() { return watch_; }

  /// To be called regularly. Throws Deadlock, which starts with what `host` says.
  void check(const Probe& probe, const std::function<std::string()>& host);

  /// For a machine that has no events left.
  [[noreturn]] void give_up(const Standstill& standstill, const std::string& host);

 private:
  static constexpr unsigned kFewestTurns = 16;
  static constexpr unsigned kMostTurns = 1U << 20;

  void on_proof(const std::function<std::string()>& waits);
  void rest();

  HostThreads* threads_;
  /// Whether no thread could act when the latest trial ended in a proof.
  bool was_unanswerable_ = false;
  isa::LoopWatch watch_;
  bool is_draining_ = false;
  unsigned turns_ = kFewestTurns;
  std::uint64_t checks_in_trial_ = 0;  ///< Zero between trials.
  std::uint64_t patience_ = 16;        ///< The most checks in a trial.
  std::uint64_t checks_to_rest_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace weft
