#pragma once

#include <cstdint>
#include <functional>

#include "sim/core/units.h"

namespace weft {

/// A place in a StepLog.
enum class StepId : std::uint32_t { None };

/// A point in time, and why it is no earlier.
struct Moment {
  Time time;
  StepId cause = StepId::None;  ///< The last of the steps that led to it.
};

/// What needs both has to wait for this one. A tie goes to the first.
inline Moment later_of(Moment first, Moment second) {
  return second.time > first.time ? second : first;
}

/// Tells a requester when its work ends. It may be called before that time, never after.
using Completion = std::function<void(Moment)>;

}  // namespace weft
