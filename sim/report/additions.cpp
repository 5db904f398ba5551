// The summary's tables: the collectives, and what users' own parts, policies, observers and
// workloads add.
#include <fmt/format.h>

#include "sim/core/overloaded.h"
#include "sim/report/collectives.h"
#include "sim/report/result.h"

namespace weft {
namespace {

constexpr std::size_t kMostRowsShown = 32;

/// Texts stand to the left, and numbers to the right.
std::string table_text(const ResultTable& table) {
  const std::span rows = std::span{table.rows}.first(std::min(table.rows.size(), kMostRowsShown));
  std::vector<std::string> lines(rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<std::string> cells{table.columns[column]};
    for (const std::vector<ResultTable::Cell>& row : rows) {
      cells.push_back(to_text(row[column]));
    }
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const bool is_text = rows.empty() || std::holds_alternative<std::string>(rows[0][column]);
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string gap(width - cells[line].size(), ' ');
      lines[line] += "  " + (is_text ? cells[line] + gap : gap + cells[line]);
    }
  }
  std::string text = table.name + "\n";
  for (const std::string& line : lines) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  if (const std::size_t hidden = table.rows.size() - rows.size(); hidden != 0) {
    text += fmt::format("  ({} more rows in --json)\n", hidden);
  }
  return text;
}

}  // namespace

std::string to_text(const ResultTable::Cell& cell) {
  return std::visit(Overloaded{[](const std::string& text) { return text; },
                               [](std::uint64_t count) { return std::to_string(count); },
                               [](double number) { return fmt::format("{:.4g}", number); }},
                    cell);
}

std::vector<ResultTable> added_tables(const Activity& activity) {
  std::vector<ResultTable> tables;
  if (!activity.added_counters.empty()) {
    tables.push_back({"Added counters", {"Counter", "Total", "Unit", "Meaning"}});
    for (const auto& [name, counter] : activity.added_counters) {
      tables.back().rows.push_back({name, counter.total, counter.unit, counter.description});
    }
  }
  tables.insert(tables.end(), activity.tables.begin(), activity.tables.end());
  return tables;
}

std::string additions_text(const Activity& activity) {
  const ResultTable collectives = collectives_table(activity);
  std::string text = collectives.rows.empty() ? "" : "\n" + table_text(collectives);
  for (const ResultTable& table : added_tables(activity)) {
    text += "\n" + table_text(table);
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace weft
