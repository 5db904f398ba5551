// What each GPU's warps waited for, and what those reasons mean.
#include "sim/report/html/chart.h"
#include "sim/report/html/run_page.h"
#include "sim/report/profile.h"

namespace weft::html {

Markup stalls_part(const KernelProfiles& profiles) {
  std::map<std::string, std::vector<double>> shares;
  std::vector<std::string> headings{"Reason", "Why the warp waited"};
  for (const auto& [gpu, kernels] : profiles) {
    headings.push_back(gpu);
    for (const StallShare& stall : kernels.stalls) {
      shares[stall.reason].push_back(stall.share);
    }
  }

  // A reason has the same colour and place for every GPU and run.
  std::vector<Markup> stacks(profiles.size());
  Table table(headings);
  std::size_t reasons = 0;
  for (const auto& [reason, by_gpu] : shares) {
    const char* colour = colour_at(reasons++);
    if (std::ranges::max(by_gpu) == 0) {
      continue;
    }
    const std::string_view meaning = meaning_of_stall(reason);
    std::vector<Cell> row{
        {markup("<span class='key'><i style='background:{}'></i>{}</span>", colour, reason)},
        prose_cell(meaning)};
    for (std::size_t gpu = 0; gpu < by_gpu.size(); ++gpu) {
      stacks[gpu] += markup(
          "<span style='width:{0:.2f}%;background:{1}' data-tip='{2} {3}\n{4}'><b>{2} "
          "{3}</b></span>",
          100 * by_gpu[gpu], colour, reason, percent_label(by_gpu[gpu]), meaning);
      row.push_back({percent_label(by_gpu[gpu]), by_gpu[gpu]});
    }
    table.add(row);
  }
  Markup part;
  for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) {
    // The table tells a screen reader the same.
    part += markup("<div class='stack' aria-hidden='true'><b>{}</b><div>{}</div></div>\n",
                   profiles[gpu].first, stacks[gpu]);
  }
  return part + table.drawn();
}

}  // namespace weft::html
