#pragma once

#include <functional>
#include <memory>

#include "sim/core/files.h"
#include "sim/runtime/grid_table.h"
#include "sim/runtime/machine.h"
#include "sim/runtime/workload.h"

namespace weft::trace {

/// Writes a run to a trace as it goes. Nothing appears before `finish`.
///
/// It must outlive the machine whose calls it has seen.
class Recording {
 public:
  virtual ~Recording() = default;

  /// Notes the call. A launch gets a grid that records its warps.
  virtual void observe(Call& call, GridTable& grids) = 0;
  /// `title` and `work` are what a replay's summary shows.
  /// `timing` names all that decides the run's times. A trace that polled is tied to it.
  virtual void finish(const std::string& title, const WorkDone& work,
                      const std::string& timing) = 0;

  /// For a Driver.
  std::function<void(Call&, GridTable&)> tap() {
    return [this](Call& call, GridTable& grids) { observe(call, grids); };
  }
};

}  // namespace weft::trace
