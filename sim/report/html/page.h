// A page that needs no other file and no network.
#pragma once

#include <optional>
#include <vector>

#include "sim/report/html/markup.h"

namespace weft::html {

/// One of a table's cells. Those with a number are set to the right, and sorted by it.
struct Cell {
  Markup content;
  std::optional<double> number{};
};

/// A percentage, with a bar.
Cell share_cell(double share);
Cell count_cell(std::uint64_t count);
Cell seconds_cell(double time);
Cell rate_cell(double bytes_a_second);
/// In the font of code.
Cell code_cell(std::string_view text);
/// A sentence, which keeps a width that can be read in a narrow window.
Cell prose_cell(std::string_view text);

/// A picture whose marks can be read by pointer, touch and keys. It scrolls where a narrow window
/// would make it too small.
Markup figure(const Markup& picture);

/// A table that a click on a heading sorts.
class Table {
 public:
  explicit Table(std::vector<std::string> headings) : headings_(std::move(headings)) {}

  void add(const std::vector<Cell>& row, bool stands_out = false);
  /// Nothing, if there are no rows.
  [[nodiscard]] Markup drawn() const;

 private:
  std::vector<std::string> headings_;
  std::vector<bool> has_numbers_ = std::vector<bool>(headings_.size());
  Markup rows_;
};

/// Labels, each with its text.
using Facts = std::vector<std::pair<std::string, std::string>>;

class Page {
 public:
  enum class Mood { Good, Bad, Neutral };

  Page(std::string title, Mood mood, std::string_view verdict, const Facts& facts);

  /// Leaves out a section without content. `remark` says how to read it.
  void add(std::string_view heading, std::string_view remark, const Markup& content);

  [[nodiscard]] std::string text() const;

 private:
  std::string title_;
  Markup top_;
  Markup links_;
  Markup sections_;
};

}  // namespace weft::html
