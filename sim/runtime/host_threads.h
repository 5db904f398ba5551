#pragma once

#include <functional>
#include <string>

#include "sim/core/units.h"

namespace weft {

/// The threads of a host program, which take turns at its machine.
///
/// A thread that is blocked keeps the machine running, and gives way to the others now and then.
/// Their calls then come while its own has not returned.
class HostThreads {
 public:
  virtual ~HostThreads() = default;

  /// Whether a thread is waiting to start a call.
  [[nodiscard]] virtual bool has_caller() const = 0;
  /// Returns after each of the other threads that want one has had a turn.
  virtual void give_way() = 0;
  /// Called often while a thread is blocked, for the sake of the others' clocks.
  virtual void note_time(Time now) = 0;

  /// Whether some thread that is not blocked may yet end what looks like a deadlock.
  [[nodiscard]] virtual bool may_still_act() const = 0;
  /// Nothing will happen on the GPUs until such a thread acts. Unless a thread is in a call::Sleep,
  /// `waits` may be asked who waits for what.
  virtual void note_standstill(const std::function<std::string()>& waits) = 0;
  /// Whether that has lasted so long that the rest of a sleep is not worth simulating.
  [[nodiscard]] virtual bool skips_standstill() const = 0;
};

}  // namespace weft
