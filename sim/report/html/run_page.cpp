#include "sim/report/html/run_page.h"

#include "sim/core/overloaded.h"
#include "sim/report/critical_path.h"
#include "sim/report/html/labels.h"

namespace weft::html {
namespace {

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
    table.add({code_cell(finding.kind), prose_cell(with_micro_signs(finding.message))});
  }
  return table.drawn();
}

Markup critical_path_part(const Activity& activity) {
  constexpr std::size_t kMostNamed = 4;
  Table table({"Kind", "Share", "Time", "Largest parts"});
  for (const PathShare& share : critical_path_of(activity)) {
    const Time duration = activity.duration.value();
    std::vector<std::string> parts;
    for (const PathPart& part :
         std::span{share.parts}.first(std::min(share.parts.size(), kMostNamed))) {
      parts.push_back(fmt::format("{} ({})", part.name, percent_label(part.time / duration)));
    }
    if (share.parts.size() > kMostNamed) {
      parts.push_back(fmt::format("and {} more", share.parts.size() - kMostNamed));
    }
    table.add({{share.kind},
               share_cell(share.time / duration),
               seconds_cell(seconds(share.time)),
               prose_cell(fmt::format("{}", fmt::join(parts, ", ")))});
  }
  return table.drawn();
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

Markup added_part(const ResultTable& added) {
  const Overloaded cell_of{[](const std::string& text) { return Cell{text}; },
                           [](std::uint64_t count) { return count_cell(count); },
                           [](double number) {
                             return Cell{to_text(ResultTable::Cell{number}), number};
                           }};
  Table table(added.columns);
  for (const std::vector<ResultTable::Cell>& row : added.rows) {
    std::vector<Cell> cells;
    cells.reserve(row.size());
    for (const ResultTable::Cell& cell : row) {
      cells.push_back(std::visit(cell_of, cell));
    }
    table.add(cells);
  }
  return table.drawn();
}

Markup settings_part(const ResolvedConfig& config) {
  Table table({"Key", "Value"});
  for (const auto& [key, value] : config) {
    table.add({code_cell(key), {setting_label(key, to_text(value))}});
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
  for (auto& [label, text] : facts) {
    text = label == "Time" || label == "Energy" ? with_micro_signs(text) : text;
  }
  for (const Finding& finding : result.findings) {
    if (finding.kind == "bottleneck") {
      facts.emplace_back("Bottleneck", with_micro_signs(finding.message));
    }
  }
  Page::Mood mood = result.verdict ? Page::Mood::Good : Page::Mood::Neutral;
  if (result.was_cut_short() || (result.program && result.program->exit_status != 0) ||
      (result.verdict && !result.verdict->correct)) {
    mood = Page::Mood::Bad;
  }
  return {title, mood, with_micro_signs(verdict), facts};
}

}  // namespace

std::string run_page(const Result& result) {
  const Activity& activity = result.activity;
  const KernelProfiles profiles = kernel_profiles(activity);
  Page page = page_with_verdict(result);
  page.add("Findings",
           activity.gpus.empty() ? "" : "What bounds the run, and what else the simulator noticed.",
           findings_part(result.findings));
  page.add("Critical path",
           "The chain of steps, each waiting for the one before, that makes the run as long as it "
           "is. Only what lies on it can shorten the run. The timeline's first track draws it.",
           critical_path_part(activity));
  page.add(
      "Timeline",
      "Point at an event or tap it to read it, and double-click to fill the view with it. Drag "
      "to move; pinch, or scroll with Ctrl, to zoom.",
      timeline_part(activity));
  page.add("Utilisation",
           "How much of the time each resource was in use, over the stretch that the timeline "
           "shows. The figures are that stretch's means.",
           utilisation_part(activity));
  page.add("Collectives",
           "Each row has the means of equal collectives. Time runs from the start of the last "
           "rank's kernel, and Wait is how long a rank's had run by then. The bandwidths are as "
           "nccl-tests defines them. Overlap is the share of the time in which the same GPUs also "
           "ran other kernels.",
           collectives_part(activity));
  page.add("Topology",
           "Each half of a link shows the load of the direction that starts there, as a share of "
           "the run.",
           topology_part(activity));
  page.add("Traffic",
           "The data that went from each row to each column, by whatever way: kernels' accesses, "
           "copies and moving pages.",
           traffic_part(activity));
  page.add("Pages",
           "Allocations whose pages can move, in the order of their making. The map shows where "
           "pages lay over time, for pages at even steps through each allocation. A page that "
           "nobody has touched, or that is freed, is blank.",
           pages_part(activity));
  page.add("Stalls", "How resident warps spent their cycles: issuing, or waiting for one reason.",
           stalls_part(profiles));
  page.add("Caches and DRAM",
           "Rates are over the time in kernels. Hits are of the sectors that were read, at the L2 "
           "by copies too.",
           memory_part(profiles));
  page.add("Energy",
           "Counted events times their energies, and idle power. A kernel's or a copy's energy is "
           "spread evenly over its time.",
           energy_part(activity));
  page.add("Roofline",
           "A dot under a slope is bound by that memory, one under the flat roof by issue slots, "
           "and one far below both by latency or by a single pipe.",
           roofline_part(activity));
  page.add(
      "Kernels",
      "All launches of each kernel together, and below that one by one. Click a heading to sort.",
      kernels_part(activity));
  page.add("Hot instructions",
           "Where warps spent their cycles. A wait counts for the instruction that could not "
           "issue, so a slow load shows at the first use of its result. Stalls, above, explains "
           "the reasons.",
           hot_instructions_part(activity));
  for (const ResultTable& table : added_tables(activity)) {
    page.add(table.name, "", added_part(table));
  }
  page.add("Settings", "With presets resolved.", settings_part(result.config));
  return page.text();
}

}  // namespace weft::html
