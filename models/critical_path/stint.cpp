#include "models/critical_path/stint.h"

#include <algorithm>

namespace weft {
namespace {

std::vector<Time> readings_of(const Gauges& gauges) {
  std::vector<Time> readings(gauges.size());
  std::ranges::transform(gauges, readings.begin(), [](const Gauge& gauge) { return gauge.busy(); });
  return readings;
}

void note_busiest(const Gauges& gauges, const std::vector<Time>& earlier,
                  Stint::Division& division) {
  for (std::size_t index = 0; index < gauges.size(); ++index) {
    if (const Time busy = gauges[index].busy() - earlier[index]; busy > division.busy) {
      division.busy = busy;
      division.busiest = &gauges[index];
    }
  }
}

}  // namespace

Stint::Stint(Moment start, std::string name, const Suspects& suspects, double saturation)
    : start_(start),
      name_(std::move(name)),
      suspects_(suspects),
      saturation_(saturation),
      parts_(readings_of(suspects.parts)),
      paths_(readings_of(suspects.paths)),
      path_uses_(suspects.path_uses ? suspects.path_uses() : 0),
      paging_(suspects.paging ? suspects.paging->busy() : Time{}) {}

Stint::Division Stint::divide(Time now) const {
  const Time length = now - start_.time;
  if (length <= Time{}) {
    return {};
  }
  const Time paging =
      suspects_.paging ? std::min(suspects_.paging->busy() - paging_, length) : Time{};
  Division division;
  note_busiest(suspects_.parts, parts_, division);
  if (!suspects_.path_uses || suspects_.path_uses() != path_uses_ || paging != Time{}) {
    note_busiest(suspects_.paths, paths_, division);
  }
  if (seconds(division.busy) < saturation_ * seconds(length - paging)) {
    division = {};
  }
  division.busy = std::min(division.busy, length);
  // Faults cost nothing while other warps keep a resource busy.
  division.paging = std::min(paging, length - division.busy);
  return division;
}

Moment Stint::log(const Division& division, Time now, StepLog& steps) const {
  Moment reached = start_;
  const auto charge = [&](const Blame& blame, Time duration) {
    reached = steps.until(reached, reached.time + duration,
                          {blame.kind, blame.name.empty() ? name_ : blame.name});
  };
  if (suspects_.paging) {
    charge(suspects_.paging->blame, division.paging);
  }
  if (division.busiest != nullptr) {
    charge(division.busiest->blame, division.busy);
  }
  return steps.until(reached, now, {bound::kLatency, "within " + name_});
}

}  // namespace weft
