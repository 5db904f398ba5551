#include "tools/sweep/results/drawn_labels.h"

#include <fmt/format.h>

namespace weft::sweep {

std::string drawn_metric_label(const std::string& name, const ParameterValue& value) {
  return number_in(value) ? html::with_micro_signs(metric_label(name, value)) : to_text(value);
}

std::string drawn_point_title(const Sweep& sweep, std::size_t point) {
  const std::vector<std::size_t> steps = steps_at(sweep.axes, point);
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    for (const Strand& strand : sweep.axes[axis].strands) {
      parts.push_back(strand.key + "=" +
                      html::setting_label(strand.key, *strand.steps[steps[axis]].value));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace weft::sweep
