#pragma once

#include "sim/core/files.h"
#include "sim/observe/observer.h"
#include "sim/runtime/region.h"
#include "sim/runtime/workload.h"

namespace weft::trace {

/// Writes a run to a trace as it goes, the same on any number of threads. Nothing appears before
/// `finish`.
class Recording : public Observer {
 public:
  /// `title` and `work` are what a replay's summary shows.
  /// `timing` names all that decides the run's times. A trace that polled is tied to it.
  virtual void finish(const std::string& title, const WorkDone& work,
                      const std::string& timing) = 0;

  /// Before any call: the trace is to have the instructions of this region alone.
  virtual void keep_to(RegionOptions& region) = 0;

 protected:
  Recording() : Observer({Event::Calls, Event::Blocks, Event::Pauses}, Order::Any) {}
};

}  // namespace weft::trace
