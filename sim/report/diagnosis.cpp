#include <fmt/format.h>

#include <algorithm>

#include "sim/report/profile.h"
#include "sim/report/result.h"

namespace weft {
namespace {

/// Below this share, a resource is not what the run waits for.
constexpr double kSaturated = 0.6;
constexpr double kSaturatedByCalls = 0.4;
constexpr double kNearly = 0.9;

struct Suspect {
  std::string name;
  Time busy;
  Bottleneck cause;  ///< Its message is a remark to add.
};

Bottleneck what_bounds_kernels(const GpuRecord& gpu) {
  const auto busiest = std::max_element(gpu.parts.begin(), gpu.parts.end(),
                                        [](auto& a, auto& b) { return a.busy < b.busy; });
  if (busiest == gpu.parts.end() || gpu.computing == Time{}) {
    return {"latency", {}};
  }
  const double share = std::min(1.0, busiest->busy / gpu.computing);
  if (share < kSaturated) {
    return {"latency", fmt::format(", bound by latency: its busiest part, the {}, is {:.0f}% used",
                                   busiest->name, 100 * share)};
  }
  return {busiest->name,
          fmt::format(", bound by its {} ({:.0f}% used)", busiest->name, 100 * share)};
}

/// An upload and then a download keep a link in use, though neither direction is for long.
Suspect both_ways_to_host(const Activity& activity, GpuId gpu) {
  const std::vector<LinkRecord> links = links_of(activity, gpu);
  Time busy;
  for (const LinkRecord& link : links) {
    busy += link.rate == links.front().rate ? link.busy : Time{};
  }
  std::vector<Interval> copies;
  for (const CopyRecord& copy : activity.copies) {
    if ((!copy.from && copy.to == gpu) || (copy.from == gpu && !copy.to)) {
      copies.push_back(copy.when.value_or(Interval{}));
    }
  }
  return {fmt::format("the link between host and {}, one way or the other", place_name(gpu)),
          std::min(busy, covered_time(copies)),
          {"link", {}}};
}

Time longest_use_of_a_path(const std::vector<Suspect>& suspects) {
  Time longest;
  for (const Suspect& suspect : suspects) {
    if (suspect.cause.bound == "link" || suspect.cause.bound == "host memory") {
      longest = std::max(longest, suspect.busy);
    }
  }
  return longest;
}

const Suspect& busiest_of(const std::vector<Suspect>& suspects) {
  return *std::max_element(suspects.begin(), suspects.end(),
                           [](auto& a, auto& b) { return a.busy < b.busy; });
}

}  // namespace

std::optional<Bottleneck> bottleneck_of(const Activity& activity) {
  const Time duration = activity.duration.value_or(Time{});
  if (activity.gpus.empty() || duration == Time{}) {
    return std::nullopt;
  }
  std::vector<Suspect> suspects{{"the host's API calls", activity.host_busy, {"host calls", {}}},
                                {"the host's own work", activity.host_work, {"host work", {}}}};
  for (const LinkRecord& link : activity.links) {
    suspects.push_back(
        {fmt::format("the link from {} to {}", link.from, link.to), link.busy, {"link", {}}});
  }
  if (const auto busy = activity.counters.find("host.memory.busy");
      busy != activity.counters.end()) {
    suspects.push_back(
        {"the host's memory", Time{static_cast<std::int64_t>(busy->second)}, {"host memory", {}}});
  }
  const double path_share = longest_use_of_a_path(suspects) / duration;
  for (unsigned index = 0; index < activity.gpus.size(); ++index) {
    const GpuRecord& gpu = activity.gpus[index];
    const Bottleneck cause = what_bounds_kernels(gpu);
    // Kernels that only wait, beside a path that is nearly as busy, wait for that path.
    if (cause.bound != "latency" ||
        path_share < std::max(kSaturated, kNearly * (gpu.computing / duration))) {
      suspects.push_back(
          {fmt::format("the kernels on {}", place_name(GpuId{index})), gpu.computing, cause});
    }
  }
  if (busiest_of(suspects).busy / duration < kSaturated) {
    for (unsigned index = 0; index < activity.gpus.size(); ++index) {
      suspects.push_back(both_ways_to_host(activity, GpuId{index}));
    }
  }
  const Suspect& worst = busiest_of(suspects);
  const double share = worst.busy / duration;
  // Each call brings latencies of its own along, so calls dominate a run well before they fill it.
  if (share < (worst.cause.bound == "host calls" ? kSaturatedByCalls : kSaturated)) {
    return Bottleneck{
        "latency", fmt::format("steps wait for each other; the busiest resource is {}, at {:.0f}%",
                               worst.name, 100 * share)};
  }
  return Bottleneck{worst.cause.bound, fmt::format("{}, busy {:.0f}% of the time{}", worst.name,
                                                   100 * share, worst.cause.message)};
}

std::vector<Finding> diagnose(const Activity& activity) {
  const auto bottleneck = bottleneck_of(activity);
  if (!bottleneck) {
    return {};
  }
  std::vector<Finding> findings{{"bottleneck", bottleneck->message}};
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
