// The machine's graph, in rows by distance from the host.
#include <cmath>
#include <set>

#include "sim/report/html/chart.h"
#include "sim/report/html/run_page.h"

namespace weft::html {
namespace {

constexpr double kRowGap = 120;
constexpr double kColumnGap = 120;
constexpr double kMargin = 30;
/// With more directions than this, their figures would cover each other.
constexpr std::size_t kMostLabelledLinks = 32;

struct Spot {
  double x;
  double y;

  [[nodiscard]] Spot towards(Spot other, double share) const {
    return {std::lerp(x, other.x, share), std::lerp(y, other.y, share)};
  }
};

using Rows = std::vector<std::vector<std::string>>;

Rows rows_of(const std::vector<LinkRecord>& links) {
  Rows rows{{"host"}};
  std::set<std::string> placed{"host"};
  while (true) {
    std::vector<std::string> next;
    for (const std::string& node : rows.back()) {
      for (const LinkRecord& link : links) {
        if (link.from == node && placed.insert(link.to).second) {
          next.push_back(link.to);
        }
      }
    }
    if (next.empty()) {
      return rows;
    }
    rows.push_back(std::move(next));
  }
}

class Graph {
 public:
  explicit Graph(const std::vector<LinkRecord>& links) {
    const Rows rows = rows_of(links);
    for (const auto& row : rows) {
      width_ = std::max(width_, kColumnGap * static_cast<double>(row.size()));
    }
    double y = kMargin;
    for (const auto& row : rows) {
      const double gap = width_ / static_cast<double>(row.size());
      for (std::size_t column = 0; column < row.size(); ++column) {
        spots_[row[column]] = {gap * (static_cast<double>(column) + 0.5), y};
      }
      height_ = y + kMargin;
      y += kRowGap;
    }
  }

  /// Draws the half of the link that is next to the sender.
  void add(const LinkRecord& link, double load, bool is_labelled) {
    if (!spots_.contains(link.from) || !spots_.contains(link.to)) {
      return;
    }
    const Spot from = spots_.at(link.from);
    const Spot to = spots_.at(link.to);
    // A link within a row hangs below it, the lower the longer it is.
    Spot bend = from.towards(to, 0.5);
    bend.y += from.y == to.y ? 7 * std::sqrt(std::abs(from.x - to.x)) : 0;
    const auto at = [&](double share) {
      return from.towards(bend, share).towards(bend.towards(to, share), share);
    };
    const Spot control = from.towards(bend, 0.49);
    const Spot end = at(0.49);
    height_ = std::max(height_, end.y + kMargin);
    wires_ += markup(
        "<path d='M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}' fill='none' "
        "stroke='hsl(20 {:.0f}% {:.0f}%)' stroke-width='{:.1f}'>"
        "<title>{} to {}: {} busy</title></path>\n",
        from.x, from.y, control.x, control.y, end.x, end.y, 100 * std::sqrt(load), 78 - 36 * load,
        2 + 8 * load, link.from, link.to, percent_label(load));
    if (is_labelled) {
      labels_ += text_at(at(0.4).x, at(0.4).y + 4, "middle", percent_label(load));
    }
  }

  [[nodiscard]] Markup drawn() const {
    Markup nodes;
    for (const auto& [name, spot] : spots_) {
      const double width = std::max(60.0, 12 + 7 * static_cast<double>(name.size()));
      nodes +=
          markup(
              "<rect class='node' x='{:.1f}' y='{:.1f}' width='{}' height='28' rx='5' fill='{}' "
              "stroke='#567'/>",
              spot.x - width / 2, spot.y - 14, width,
              name.starts_with("gpu") ? "#dcecf7" : "#f1f1f1") +
          text_at(spot.x, spot.y + 4, "middle", name);
    }
    return picture(width_, height_, "Topology",
                   markup("{}{}<g class='halo' stroke='white' stroke-width='6' "
                          "stroke-linejoin='round' paint-order='stroke'>{}</g>",
                          wires_, nodes, labels_));
  }

 private:
  std::map<std::string, Spot> spots_;
  double width_ = 4 * kColumnGap;
  double height_ = 0;
  Markup wires_;
  Markup labels_;
};

}  // namespace

Markup topology_part(const Activity& activity) {
  if (activity.links.empty()) {
    return {};
  }
  const Time duration = std::max(1_ps, activity.duration.value_or(Time{}));
  Graph graph(activity.links);
  Table table({"From", "To", "Rate", "Data", "Busy"});
  // The busiest are drawn last, and so on top.
  std::vector<LinkRecord> links = activity.links;
  std::ranges::stable_sort(links, std::greater{}, &LinkRecord::busy);
  for (auto link = links.rbegin(); link != links.rend(); ++link) {
    graph.add(*link, std::min(1.0, link->busy / duration), links.size() <= kMostLabelledLinks);
  }
  for (const LinkRecord& link : links) {
    const auto data = static_cast<double>(link.payload.count());
    table.add({{link.from},
               {link.to},
               rate_cell(static_cast<double>(link.rate.count())),
               {bytes_label(data), data},
               share_cell(link.busy / duration)});
  }
  return markup("<div class='beside'>{}{}</div>\n", figure(graph.drawn()), table.drawn());
}

}  // namespace weft::html
