#include "sim/html/run_page.h"

#include "sim/html/chart.h"
#include "sim/report/profile.h"

namespace weft::html {
namespace {

/// Those of the GPUs that ran kernels, by name.
using KernelProfiles = std::vector<std::pair<std::string, KernelProfile>>;

KernelProfiles kernel_profiles(const Activity& activity) {
  KernelProfiles profiles;
  for (unsigned index = 0; index < activity.gpus.size(); ++index) {
    if (auto kernels = profile_of(activity, GpuId{index}).kernels) {
      profiles.emplace_back(place_name(GpuId{index}), std::move(*kernels));
    }
  }
  return profiles;
}

Markup findings_part(const std::vector<Finding>& findings) {
  Table table({"Kind", "Finding"});
  for (const Finding& finding : findings) {
    table.add({code_cell(finding.kind), {finding.message}});
  }
  return table.drawn();
}

Markup stalls_part(const KernelProfiles& profiles) {
  // A reason has the same colour and place for every GPU.
  std::map<std::string, std::vector<double>> shares;
  for (const auto& entry : profiles) {
    for (const StallShare& stall : entry.second.stalls) {
      shares[stall.reason].push_back(stall.share);
    }
  }
  std::erase_if(shares, [](const auto& entry) { return std::ranges::max(entry.second) == 0; });
  std::vector<Markup> stacks(profiles.size());
  Markup legend;
  std::size_t colour = 0;
  for (const auto& [reason, by_gpu] : shares) {
    legend += markup("<li><i style='background:{}'></i>{}</li>", colour_at(colour), reason);
    for (std::size_t gpu = 0; gpu < by_gpu.size(); ++gpu) {
      const double percent = 100 * by_gpu[gpu];
      const std::string label = fmt::format("{} {:.0f}%", reason, percent);
      stacks[gpu] += markup("<span style='width:{:.2f}%;background:{}' title='{}'>{}</span>",
                            percent, colour_at(colour), label, percent >= 10 ? label : "");
    }
    ++colour;
  }
  Markup part;
  for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) {
    part += markup("<div class='stack'><b>{}</b><div>{}</div></div>\n", profiles[gpu].first,
                   stacks[gpu]);
  }
  return profiles.empty() ? part : part + markup("<ul class='legend'>{}</ul>\n", legend);
}

Markup memory_part(const KernelProfiles& profiles) {
  const auto hits = [](std::optional<double> rate) { return rate ? share_cell(*rate) : Cell{}; };
  Table table({"GPU", "Occupancy", "Threads move", "L1 hits", "L2 moves", "L2 hits", "DRAM moves",
               "Of its peak"});
  for (const auto& [gpu, kernels] : profiles) {
    table.add({{gpu},
               share_cell(kernels.occupancy),
               rate_cell(kernels.requested_rate),
               hits(kernels.l1_hit_rate),
               rate_cell(kernels.l2.rate),
               hits(kernels.l2_hit_rate),
               rate_cell(kernels.dram.rate),
               share_cell(kernels.dram.rate / kernels.dram.peak)});
  }
  return table.drawn();
}

Markup settings_part(const ResolvedConfig& config) {
  Table table({"Key", "Value"});
  for (const auto& [key, value] : config) {
    table.add({code_cell(key), {to_text(value)}});
  }
  return markup("<details><summary>All {} settings</summary>{}</details>\n", config.size(),
                table.drawn());
}

Page page_with_verdict(const Result& result) {
  Facts facts = headline_facts(result);
  const auto take = [&](std::string_view label) {
    const auto found = std::ranges::find(facts, label, &Facts::value_type::first);
    std::string text = found->second;
    facts.erase(found);
    return text;
  };
  const std::string title = take("Workload");
  const std::string verdict = take("Result");
  for (const Finding& finding : result.findings) {
    if (finding.kind == "bottleneck") {
      facts.emplace_back("Bottleneck", finding.message);
    }
  }
  Page::Mood mood = result.verdict ? Page::Mood::Good : Page::Mood::Neutral;
  if (result.was_cut_short() || (result.program && result.program->exit_status != 0) ||
      (result.verdict && !result.verdict->correct)) {
    mood = Page::Mood::Bad;
  }
  return {title, mood, verdict, facts};
}

}  // namespace

std::string run_page(const Result& result) {
  const Activity& activity = result.activity;
  const KernelProfiles profiles = kernel_profiles(activity);
  Page page = page_with_verdict(result);
  page.add("Findings",
           activity.gpus.empty() ? "" : "What bounds the run, and what else the simulator noticed.",
           findings_part(result.findings));
  page.add("Timeline",
           "Drag to move, and scroll with Ctrl to zoom. A double click fills the view with an "
           "event. Keys: + and -, the arrows, and 0 for the whole run.",
           timeline_part(activity));
  page.add("Utilisation",
           "How much of the time each resource was in use, over the stretch that the timeline "
           "shows. The figures are that stretch's means.",
           utilisation_part(activity));
  page.add("Topology",
           "Each half of a link shows the load of the direction that starts there, as a share of "
           "the run.",
           topology_part(activity));
  page.add("Stalls", "How resident warps spent their cycles: issuing, or waiting for one reason.",
           stalls_part(profiles));
  page.add("Caches and DRAM",
           "Rates are over the time in kernels. Hits are of the sectors that were read, at the L2 "
           "by copies too.",
           memory_part(profiles));
  page.add("Roofline",
           "A dot under a slope is bound by that memory, one under the flat roof by issue slots, "
           "and one far below both by latency or by a single pipe.",
           roofline_part(activity));
  page.add("Kernels", "All launches of each kernel together.", kernels_part(activity));
  page.add("Hot instructions",
           "Where warps spent their cycles. A wait counts for the instruction that could not "
           "issue, so a slow load shows at the first use of its result.",
           hot_instructions_part(activity));
  page.add("Settings", "With presets resolved.", settings_part(result.config));
  return page.text();
}

}  // namespace weft::html
