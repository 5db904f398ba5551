#pragma once

#include <optional>

#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/machine/pending_kernels.h"
#include "tools/cuda/core/report/reporter.h"

namespace weft::cuda {

/// A kernel that works until the host stops it fills every sleep, and a second of that takes hours
/// to simulate. So each launch that could be one gets only so much CPU time, over all sleeps.
/// Other kernels end by themselves, and have no limit.
class SleepBudget {
 public:
  /// It keeps both, and uses neither before the machine runs.
  SleepBudget(PendingKernels& pending, Reporter& reporter)
      : pending_(pending), reporter_(reporter) {}

  /// Each sleep earns its own length, so that a kernel that does end gets there.
  void begin_sleep(clocks::Duration length);
  /// To be asked often in a sleep. It leaves findings when it says yes.
  bool is_spent(bool shares_memory);

 private:
  PendingKernels& pending_;
  Reporter& reporter_;
  std::optional<std::uint64_t> launch_;  ///< Whose budget it is.
  clocks::Duration left_{};
  std::optional<clocks::Duration> charged_until_;  ///< In CPU time.
};

}  // namespace weft::cuda
