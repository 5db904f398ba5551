// What `metric_label` and `point_title` tell the terminal, as plots and pages write it: with µs.
#pragma once

#include "tools/sweep/results/results.h"

namespace weft::sweep {

std::string drawn_metric_label(const std::string& name, const ParameterValue& value);
std::string drawn_point_title(const Sweep& sweep, std::size_t point);

}  // namespace weft::sweep
