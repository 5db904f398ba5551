// What each kernel and each of its instructions cost, and the roofline.
#include "sim/isa/instruction.h"
#include "sim/report/html/chart.h"
#include "sim/report/html/run_page.h"
#include "sim/report/profile.h"

namespace weft::html {
namespace {

constexpr std::size_t kMostHotRows = 30;
constexpr std::size_t kMostRooflineKernels = 8;
constexpr std::size_t kLongestLegendName = 40;

struct KernelTotal {
  std::string name;
  std::uint64_t launches = 0;
  Time time{};
  std::uint64_t warp_instructions = 0;
  std::uint64_t global_bytes = 0;
};

/// Longest first.
std::vector<KernelTotal> kernel_totals(const Activity& activity) {
  std::map<std::string, KernelTotal> by_name;
  for (const KernelRecord& kernel : activity.kernels) {
    KernelTotal& total = by_name.try_emplace(kernel.name, KernelTotal{kernel.name}).first->second;
    ++total.launches;
    total.time += kernel.when.value_or(Interval{}).length();
    total.warp_instructions += kernel.warp_instructions.value_or(0);
  }
  for (const KernelCode& code : activity.code) {
    // One that never ended has no record.
    if (const auto total = by_name.find(code.name); total != by_name.end()) {
      for (const InstructionUse& use : code.instructions) {
        total->second.global_bytes += use.global_bytes;
      }
    }
  }
  std::vector<KernelTotal> totals;
  totals.reserve(by_name.size());
  for (const auto& entry : by_name) {
    totals.push_back(entry.second);
  }
  std::ranges::stable_sort(totals, std::greater{}, &KernelTotal::time);
  return totals;
}

Series roof(const std::string& name, double bytes_a_second, double issue_peak, std::size_t dashes) {
  constexpr double kFar = 1e6;
  const double ridge = issue_peak / bytes_a_second;
  return {fmt::format("{} roof, {}", name, rate_label(bytes_a_second)),
          Series::Kind::Guide,
          0,
          dashes,
          {{ridge / kFar, issue_peak / kFar}, {ridge, issue_peak}, {ridge * kFar, issue_peak}}};
}

/// Some instructions that stand together in a table: one alone, or all of a source line.
struct HotSpot {
  std::vector<Cell> place;
  std::uint64_t issued = 0;
  std::uint64_t cycles = 0;
  std::map<std::string_view, std::uint64_t> stalls{};

  void add(const InstructionUse& use) {
    issued += use.issued;
    cycles += use.issued;
    for (const auto& [reason, waited] : use.stalls) {
      stalls[reason] += waited;
      cycles += waited;
    }
  }

  [[nodiscard]] Markup main_stall() const {
    const auto longest = std::ranges::max_element(stalls, {}, [](auto& one) { return one.second; });
    if (longest == stalls.end() || longest->second == 0) {
      return {};
    }
    const std::string_view reason = longest->first.substr(longest->first.find('.') + 1);
    return markup("<span class='term' data-tip='{}'>{} {}%</span>", meaning_of_stall(reason),
                  reason, 100 * longest->second / cycles);
  }
};

Markup hot_table(std::vector<std::string> headings, std::vector<HotSpot> spots, double all_cycles) {
  std::ranges::stable_sort(spots, std::greater{}, &HotSpot::cycles);
  spots.resize(std::min(spots.size(), kMostHotRows));
  headings.insert(headings.end(), {"Issued", "Warp cycles", "Waits most for"});
  Table table(std::move(headings));
  for (HotSpot& spot : spots) {
    spot.place.insert(spot.place.end(), {count_cell(spot.issued),
                                         share_cell(static_cast<double>(spot.cycles) / all_cycles),
                                         {spot.main_stall()}});
    table.add(spot.place);
  }
  return table.drawn();
}

}  // namespace

Markup kernels_part(const Activity& activity) {
  Table table({"Kernel", "Launches", "Time", "Warp instructions", "Threads move"});
  for (const KernelTotal& total : kernel_totals(activity)) {
    const auto bytes = static_cast<double>(total.global_bytes);
    table.add({code_cell(total.name), count_cell(total.launches),
               total.time != Time{} ? seconds_cell(seconds(total.time)) : Cell{},
               total.warp_instructions != 0 ? count_cell(total.warp_instructions) : Cell{},
               activity.code.empty() ? Cell{} : Cell{bytes_label(bytes), bytes}});
  }
  return table.drawn();
}

Markup roofline_part(const Activity& activity) {
  if (activity.gpus.empty()) {
    return {};
  }
  const GpuId gpu = busiest_gpu(activity);
  const auto profile = profile_of(activity, gpu).kernels;
  if (!profile) {
    return {};
  }
  const auto [issue_rate, issue_peak] = profile->instructions;
  Chart chart{
      "Instruction roofline",
      fmt::format("The roofs are those of {}, which can issue {} warp instructions a second.",
                  place_name(gpu), brief(issue_peak)),
      {"Warp instructions for each byte",
       number_label,
       true,
       {},
       {issue_peak / profile->l2.peak / 4, 4 * issue_peak / profile->dram.peak}},
      {"Warp instructions a second", number_label, true, {}, {issue_peak}},
      {roof("DRAM", profile->dram.peak, issue_peak, 0),
       roof("L2", profile->l2.peak, issue_peak, 1)}};
  const auto add = [&](const std::string& name, double instruction_rate, double byte_rate) {
    if (byte_rate > 0) {
      const std::string tooltip = fmt::format("{}: {} warp instructions a second, {}", name,
                                              brief(instruction_rate), rate_label(byte_rate));
      chart.series.push_back({name,
                              Series::Kind::Dots,
                              chart.series.size() - 2,
                              0,
                              {{instruction_rate / byte_rate, instruction_rate, tooltip}}});
    }
  };
  add(place_name(gpu) + ", by DRAM bytes", issue_rate, profile->dram.rate);
  add(place_name(gpu) + ", by L2 bytes", issue_rate, profile->l2.rate);
  std::vector<KernelTotal> totals = kernel_totals(activity);
  totals.resize(std::min(totals.size(), kMostRooflineKernels));
  for (const KernelTotal& total : totals) {
    const bool is_cut = total.name.size() > kLongestLegendName;
    add(total.name.substr(0, kLongestLegendName) + (is_cut ? "…" : "") + ", by its threads' bytes",
        static_cast<double>(total.warp_instructions) / seconds(total.time),
        static_cast<double>(total.global_bytes) / seconds(total.time));
  }
  return figure(chart_svg(chart));
}

Markup hot_instructions_part(const Activity& activity) {
  std::vector<HotSpot> instructions;
  std::vector<HotSpot> lines;
  std::map<std::string, std::size_t> line_places;
  double all_cycles = 0;
  for (const KernelCode& code : activity.code) {
    for (std::size_t index = 0; index < code.instructions.size(); ++index) {
      const InstructionUse& use = code.instructions[index];
      if (use.issued == 0) {
        continue;
      }
      instructions.push_back(
          {{code_cell(code.name), code_cell(fmt::format("{:04x}", index * isa::kInstructionBytes)),
            code_cell(use.text), code_cell(use.source)}});
      instructions.back().add(use);
      all_cycles += static_cast<double>(instructions.back().cycles);
      if (!use.source.empty()) {
        const auto [line, is_new] = line_places.try_emplace(use.source, lines.size());
        if (is_new) {
          lines.push_back({{code_cell(use.source)}});
        }
        lines[line->second].add(use);
      }
    }
  }
  if (instructions.empty()) {
    return {};
  }
  return hot_table({"Kernel", "Address", "Instruction", "Source"}, std::move(instructions),
                   all_cycles) +
         (lines.empty() ? markup("<p class='remark'>Compile with -lineinfo for source lines.</p>")
                        : markup("<h3>By source line</h3>{}",
                                 hot_table({"Source"}, std::move(lines), all_cycles)));
}

}  // namespace weft::html
