#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/core/text.h"
#include "sim/report/critical_path.h"
#include "sim/report/paging.h"
#include "sim/report/profile.h"
#include "sim/report/result.h"

namespace weft {
namespace {

std::string so_many(auto count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", count, count == 1 ? one : several);
}

constexpr const char* kFirstLabel = "Workload";

// More rows than these would not fit on one screen. The JSON has them all.
constexpr std::size_t kMostGpuRows = 8;
constexpr std::size_t kMostLinkRows = 8;
constexpr std::size_t kMostPathRows = 3;
constexpr std::size_t kMostOfAKind = 2;

std::string labelled(std::string_view label, std::string_view text) {
  return fmt::format("{:<12}{}\n", label, fmt::join(split(text, '\n'), "\n              "));
}

std::string share_row(std::string_view label, Time busy, Time duration, std::string_view remark) {
  constexpr std::size_t kBarWidth = 20;
  const double share = std::min(1.0, busy / duration);
  const std::string bar(static_cast<std::size_t>(std::lround(share * kBarWidth)), '#');
  return fmt::format("  {:<16} {:.<{}} {:3.0f}%  {}\n", label, bar, kBarWidth, 100 * share, remark);
}

std::string verdict_text(const Result& result) {
  const std::optional<Verdict>& verdict = result.verdict;
  if (!verdict) {
    return result.was_cut_short() ? "not checked: the run did not end"
                                  : "not checked: a replay has no data";
  }
  return (verdict->correct ? "verified: " : "WRONG: ") + verdict->detail;
}

std::string time_text(const Result& result) {
  if (!result.activity.duration) {
    return "not modelled by this backend";
  }
  const Time duration = *result.activity.duration;
  std::string text =
      fmt::format("{} {}", brief(duration), result.measured ? "measured" : "simulated");
  text += sampling_of(result.activity) ? " with sampling" : "";
  text += result.activity.region ? ", in the region" : "";
  if (result.has_throughput() && duration != Time{}) {
    const double rate = static_cast<double>(result.work.amount) / seconds(duration);
    text += result.work.unit == "bytes"
                ? fmt::format(", {}", brief(Bandwidth{static_cast<std::uint64_t>(rate)}))
                : fmt::format(", {} {}/s", brief(rate), result.work.unit);
  }
  return text;
}

std::string work_text(const Activity& activity) {
  Bytes copied;
  Bytes set;
  for (const CopyRecord& copy : activity.copies) {
    (copy.is_memset ? set : copied) += copy.size;
  }
  const auto memsets = std::ranges::count(activity.copies, true, &CopyRecord::is_memset);
  std::string text =
      fmt::format("{}, {} ({})", so_many(activity.launches(), "kernel", "kernels"),
                  so_many(std::ssize(activity.copies) - memsets, "copy", "copies"), brief(copied));
  text += memsets == 0
              ? ""
              : fmt::format(", {} ({})", so_many(memsets, "memset", "memsets"), brief(set));
  if (const auto count = activity.warp_instructions()) {
    text += fmt::format(", {} warp instructions", brief(static_cast<double>(*count)));
  }
  return text;
}

std::string region_text(const RegionRecord& region) {
  return fmt::format("{}, in {}; warmed: {}; not timed: {}{}", region.choice,
                     so_many(region.stretches, "stretch", "stretches"), region.warmth,
                     so_many(region.untimed_launches, "kernel", "kernels"),
                     // A checkpoint does not have them.
                     region.untimed_instructions == 0
                         ? ""
                         : fmt::format(", {} warp instructions",
                                       brief(static_cast<double>(region.untimed_instructions))));
}

std::string energy_text(const Activity& activity, Time duration) {
  const double all = activity.joules();
  std::vector<EnergyShare> parts = activity.gpus.front().energy;
  for (const GpuRecord& gpu : std::span{activity.gpus}.subspan(1)) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
      parts[index].joules += gpu.energy.at(index).joules;
    }
  }
  std::ranges::stable_sort(parts, std::greater{}, &EnergyShare::joules);
  std::string text = fmt::format("{}, at {:.0f} W{}", brief_joules(all), all / seconds(duration),
                                 activity.gpus.size() > 1 ? " for all GPUs" : "");
  for (const EnergyShare& share : parts) {
    if (all > 0 && share.joules >= 0.01 * all) {
      text += fmt::format("{} {} {:.0f}%", &share == parts.data() ? ":" : ",", share.part,
                          100 * share.joules / all);
    }
  }
  return text;
}

/// How many commands ran at once, on average, while any ran.
double overlap_of(const Activity& activity) {
  std::vector<Interval> intervals;
  Time sum;
  const auto add = [&](const auto& records) {
    for (const auto& record : records) {
      intervals.push_back(record.when.value_or(Interval{}));
      sum += intervals.back().length();
    }
  };
  add(activity.kernels);
  add(activity.copies);
  return sum == Time{} ? 0 : sum / covered_time(intervals);
}

std::string left_out(std::size_t count, std::size_t shown, std::string_view what) {
  return count > shown ? fmt::format("  ({} more {} in --json)\n", count - shown, what) : "";
}

std::string busy_table(const Activity& activity, Time duration) {
  std::string text = "\nBusy\n" + share_row("host", activity.host_busy, duration, "in API calls");
  if (activity.host_work != Time{}) {
    text += share_row("host", activity.host_work, duration, "in its own work");
  }
  for (unsigned index = 0; index < std::min(activity.gpus.size(), kMostGpuRows); ++index) {
    const GpuRecord& gpu = activity.gpus[index];
    text += share_row(place_name(GpuId{index}), gpu.computing, duration,
                      fmt::format("in kernels; {:.0f}% copying", 100 * (gpu.copying / duration)));
  }
  text += left_out(activity.gpus.size(), kMostGpuRows, "GPUs");

  std::vector<LinkRecord> links = activity.links;
  std::erase_if(links, [](const LinkRecord& link) { return link.wire == Bytes{}; });
  if (links.size() > kMostLinkRows) {
    std::stable_sort(links.begin(), links.end(), [](auto& a, auto& b) { return a.busy > b.busy; });
  }
  for (std::size_t i = 0; i < std::min(links.size(), kMostLinkRows); ++i) {
    text += share_row(links[i].from + " > " + links[i].to, links[i].busy, duration,
                      brief(links[i].payload));
  }
  return text + left_out(links.size(), kMostLinkRows, "links, less busy,");
}

std::string path_table(const Activity& activity, Time duration) {
  const std::vector<PathShare> path = critical_path_of(activity);
  std::string text = "Critical path\n";
  for (std::size_t i = 0; i < std::min(path.size(), kMostPathRows); ++i) {
    text += share_row(path[i].kind, path[i].time, duration, path[i].name());
  }
  return text;
}

std::string_view label_of(const Finding& finding) {
  static const std::map<std::string_view, std::vector<std::string_view>> kinds_by_label{
      {"Bottleneck", {"bottleneck"}},
      {"Sampled", {"sampled"}},
      {"Stopped", {"stopped"}},
      {"Warning",
       {"stale-read", "stray-access", "race", "unsupported", "failed-launch", "unfinished",
        "visible-devices", "hidden-gpus", "other-architecture", "nominal-times"}},
      {"Error", {"deadlock", "fault", "error"}}};
  for (const auto& [label, kinds] : kinds_by_label) {
    if (std::ranges::count(kinds, finding.kind) != 0) {
      return label;
    }
  }
  return "Note";
}

std::string findings_text(const std::vector<Finding>& findings) {
  // One fault in a kernel can give many of these.
  const std::map<std::string_view, std::string_view> plurals{
      {"stale-read", "stale reads"}, {"race", "races"}, {"stray-access", "stray accesses"}};
  std::map<std::string_view, std::size_t> counts;
  std::string text;
  for (const Finding& finding : findings) {
    if (!plurals.contains(finding.kind) || ++counts[finding.kind] <= kMostOfAKind) {
      text += labelled(label_of(finding), finding.message);
    }
  }
  for (const auto& [kind, count] : counts) {
    text += left_out(count, kMostOfAKind, plurals.at(kind));
  }
  return text;
}

std::string cost_text(const Result& result) {
  std::string text = fmt::format("{:.2f} s of CPU time, {} of memory", result.host.cpu_seconds,
                                 brief(result.host.peak_memory));
  if (const auto count = result.activity.warp_instructions();
      count.value_or(0) != 0 && result.host.cpu_seconds > 0 && !result.activity.region) {
    text += fmt::format(", {} warp instructions a second",
                        brief(static_cast<double>(*count) / result.host.cpu_seconds));
  }
  if (result.host.workers.threads > 1) {
    text += fmt::format("\n{:.2f} s on {} threads; {:.0f}% of the work was serial",
                        result.host.wall_seconds, result.host.workers.threads,
                        100 * result.host.serial_share());
  }
  return text;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> headline_facts(const Result& result) {
  std::vector<std::pair<std::string, std::string>> facts{
      {kFirstLabel, result.title},
      {"System", fmt::format("{} ({} backend)", result.system, result.backend)},
      {"Result", result.program ? result.program->text : verdict_text(result)},
      {"Time", time_text(result)}};
  if (result.activity.region) {
    facts.emplace_back("Region", region_text(*result.activity.region));
  }
  if (!result.activity.kernels.empty() || !result.activity.copies.empty()) {
    facts.emplace_back("Work", work_text(result.activity));
  }
  if (const auto& paging = result.activity.paging; paging && paging->is_used()) {
    facts.emplace_back("Pages", paging_text(*paging));
  }
  if (const Time duration = result.activity.duration.value_or(Time{});
      !result.activity.gpus.empty() && duration != Time{}) {
    facts.emplace_back("Energy", energy_text(result.activity, duration));
  }
  return facts;
}

std::string summary_start() {
  const std::string line = labelled(kFirstLabel, "?");
  return line.substr(0, line.find('?'));
}

std::string summary_text(const Result& result) {
  const Activity& activity = result.activity;
  std::string text;
  for (const auto& [label, fact] : headline_facts(result)) {
    text += labelled(label, fact);
  }
  if (!activity.gpus.empty() && activity.duration.value_or(Time{}) != Time{}) {
    text += labelled("Overlap",
                     fmt::format("{:.1f} commands at once, on average", overlap_of(activity)));
    text +=
        busy_table(activity, *activity.duration) + path_table(activity, *activity.duration) + "\n";
    for (const auto& [label, line] : profile_lines(activity)) {
      text += labelled(label, line);
    }
  }
  text += additions_text(activity) + findings_text(result.findings);
  // Within another's program, the cost is not weftsim's to tell.
  return result.host.peak_memory == 0_B ? text : text + labelled("Cost here", cost_text(result));
}

}  // namespace weft
