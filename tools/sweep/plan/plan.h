// From a sweep's file to points that are ready to run.
#pragma once

#include <functional>

#include "sim/core/schema.h"
#include "tools/sweep/plan/sweep_file.h"
#include "tools/sweep/points/point_folder.h"

namespace weft::sweep {

struct Point {
  std::vector<ParameterValue> values;  ///< Of each axis's keys, as a result's `config` has them.
  std::string id;  ///< A digest of all that decides its result. Equal points have the same.
  Job job;
};

/// Checks every point, telling `on_point` of each first. Throws InputError.
std::vector<Point> plan_points(const Sweep& sweep,
                               const std::function<void(std::size_t)>& on_point);

/// "KEY=VALUE, KEY=VALUE"
std::string point_title(const Sweep& sweep, std::size_t point);

}  // namespace weft::sweep
