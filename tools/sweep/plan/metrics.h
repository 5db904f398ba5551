// A result's figures by name: the path to each in the JSON, with dots between its parts.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/core/schema.h"

namespace weft::sweep {

using Metrics = std::vector<std::pair<std::string, ParameterValue>>;

/// Throws InputError if no result can have a metric that fits this shell pattern.
void check_metric(const std::string& pattern);

/// The usual metrics of a result's file, and those that fit a pattern. Throws InputError.
Metrics read_metrics(const Path& result, const std::vector<std::string>& patterns);

bool fits_pattern(const std::string& name, const std::string& pattern);

/// None unless it is a number.
std::optional<double> number_in(const ParameterValue& value);

}  // namespace weft::sweep
