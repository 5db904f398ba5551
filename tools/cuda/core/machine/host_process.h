#pragma once

#include "sim/driver/host_touches.h"

namespace weft::cuda {

struct CallbackState {
  bool has_ended = true;
  Time shown_until{};  ///< Up to then, simulated time has passed on the clock already, in its
                       ///< sleeps.
};

/// What the machine asks of a process that uses it, and tells it. Only the thread with the turn
/// does.
class HostProcess {
 public:
  virtual ~HostProcess() = default;

  /// As HostProgram::run_callback.
  virtual CallbackState run_callback(CallbackId function) = 0;
  /// Whether any of its threads that is in no call may yet do something by itself. If
  /// `knows_children`, waiting for a child does not count.
  virtual bool may_act(bool knows_children) = 0;
  /// Whether a call of its is on the way to the machine.
  virtual bool has_sent_call() { return false; }

  virtual void print(std::string_view text) = 0;
  virtual void note_pages(const HostPagesNote& note) = 0;
};

}  // namespace weft::cuda
