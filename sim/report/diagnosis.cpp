#include <fmt/format.h>

#include <algorithm>

#include "sim/report/result.h"

namespace weft {
namespace {

/// Below this share, a resource is not what the run waits for.
constexpr double kSaturated = 0.6;

struct Suspect {
  std::string name;
  Time busy;
  std::string remark;
};

std::string what_bounds_kernels(const GpuRecord& gpu) {
  const auto busiest = std::max_element(gpu.parts.begin(), gpu.parts.end(),
                                        [](auto& a, auto& b) { return a.busy < b.busy; });
  if (busiest == gpu.parts.end() || gpu.computing == Time{}) {
    return {};
  }
  const double share = std::min(1.0, busiest->busy / gpu.computing);
  return share >= kSaturated
             ? fmt::format(", bound by its {} ({:.0f}% used)", busiest->name, 100 * share)
             : fmt::format(", bound by latency: its busiest part, the {}, is {:.0f}% used",
                           busiest->name, 100 * share);
}

Finding bottleneck(const Activity& activity, Time duration) {
  std::vector<Suspect> suspects{{"the host's API calls", activity.host_busy, {}}};
  for (const LinkRecord& link : activity.links) {
    suspects.push_back({fmt::format("the link from {} to {}", link.from, link.to), link.busy, {}});
  }
  for (unsigned index = 0; index < activity.gpus.size(); ++index) {
    const GpuRecord& gpu = activity.gpus[index];
    suspects.push_back({fmt::format("the kernels on {}", place_name(GpuId{index})), gpu.computing,
                        what_bounds_kernels(gpu)});
  }
  const Suspect& worst = *std::max_element(suspects.begin(), suspects.end(),
                                           [](auto& a, auto& b) { return a.busy < b.busy; });
  const double share = worst.busy / duration;
  return {"bottleneck",
          share >= kSaturated
              ? fmt::format("{}, busy {:.0f}% of the time{}", worst.name, 100 * share, worst.remark)
              : fmt::format("steps wait for each other; the busiest resource is {}, at {:.0f}%",
                            worst.name, 100 * share)};
}

}  // namespace

std::vector<Finding> diagnose(const Activity& activity) {
  if (activity.gpus.empty() || activity.duration.value_or(Time{}) == Time{}) {
    return {};
  }
  std::vector<Finding> findings{bottleneck(activity, *activity.duration)};
  std::vector<std::string> idle;
  for (unsigned index = 0; index < activity.gpus.size(); ++index) {
    if (activity.gpus[index].computing + activity.gpus[index].copying == Time{}) {
      idle.push_back(place_name(GpuId{index}));
    }
  }
  if (!idle.empty()) {
    findings.push_back({"idle-gpu", fmt::format("no work went to {}", fmt::join(idle, ", "))});
  }
  return findings;
}

}  // namespace weft
