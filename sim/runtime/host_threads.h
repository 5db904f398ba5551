#pragma once

#include <functional>
#include <string>

#include "sim/core/units.h"

namespace weft {

/// A time in which a thread only lets the machine run.
struct Pause {
  /// Never, for as long as that is not known.
  std::function<Time()> end;
  /// Whether it waits or sleeps. Otherwise it is in the midst of a call, which only threads of
  /// other processes may overlap.
  bool is_blocked;
};

/// The threads of a host program's processes, which take turns at its machine.
///
/// A thread that pauses keeps the machine running, and gives way to the others now and then. Their
/// calls then come while its own has not returned.
class HostThreads {
 public:
  virtual ~HostThreads() = default;

  /// Whether any may have a call while a thread is in the midst of another.
  [[nodiscard]] virtual bool has_several_processes() const = 0;
  /// Lets all others go first that have something to do now. Returns the time up to which the
  /// caller is then to run the machine, which lies in the future unless its pause is over.
  virtual Time give_way(const Pause& pause) = 0;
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
