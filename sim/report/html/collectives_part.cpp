// A table of the run's collectives.
#include "sim/report/collectives.h"
#include "sim/report/html/labels.h"
#include "sim/report/html/run_page.h"

namespace weft::html {

Markup collectives_part(const Activity& activity) {
  Table table({"Operation", "Algorithm", "Size", "Ranks", "Count", "Time", "Wait",
               "Algorithm bandwidth", "Bus bandwidth", "Overlap"});
  for (const auto& [collective, count, timing] : collective_groups(activity)) {
    const auto size = static_cast<double>(collective.size.count());
    std::vector<Cell> row{{operation_text(collective)},
                          {algorithm_text(collective)},
                          {bytes_label(size), size},
                          count_cell(collective.ranks),
                          count_cell(count)};
    row.insert(row.end(), {timing ? seconds_cell(seconds(timing->time)) : Cell{},
                           timing ? seconds_cell(seconds(timing->waiting)) : Cell{},
                           timing ? rate_cell(timing->algorithm_rate) : Cell{},
                           timing ? rate_cell(timing->bus_rate) : Cell{},
                           timing ? share_cell(timing->overlap) : Cell{}});
    table.add(row);
  }
  return table.drawn();
}

}  // namespace weft::html
