#include "sim/report/html/page.h"

#include <algorithm>
#include <array>

#include "sim/core/text.h"
#include "sim/report/html/assets.h"
#include "sim/report/html/labels.h"

namespace weft::html {
namespace {

constexpr unsigned kPageVersion = 1;

// The policy keeps the browser from fetching anything, whatever the page came to hold.
constexpr const char* kDocument = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="weftsim page {0}">
<title>{1} - weftsim</title>
<style>
{2}</style>
</head>
<body>
<header>
<h1>{1}</h1>
{3}<nav>{4}</nav>
</header>
<main>
{5}</main>
<div id="tooltip" aria-hidden="true" hidden></div>
<div id="spoken" role="status"></div>
<script>
{6}</script>
</body>
</html>
)";

}  // namespace

Cell share_cell(double share) {
  return {markup("{} <span class='bar'><span style='width:{:.1f}%'></span></span>",
                 percent_label(share), 100 * std::clamp(share, 0.0, 1.0)),
          share};
}

Cell count_cell(std::uint64_t count) {
  return {number_label(static_cast<double>(count)), static_cast<double>(count)};
}

Cell seconds_cell(double time) { return {seconds_label(time), time}; }

Cell rate_cell(double bytes_a_second) { return {rate_label(bytes_a_second), bytes_a_second}; }

Cell code_cell(std::string_view text) { return {markup("<code>{}</code>", text)}; }

Cell prose_cell(std::string_view text) { return {markup("<div class='prose'>{}</div>", text)}; }

Markup figure(const Markup& picture) { return markup("<figure>{}</figure>\n", picture); }

void Table::add(const std::vector<Cell>& row, bool stands_out) {
  Markup cells;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const Cell& cell = row[column];
    has_numbers_.at(column) = has_numbers_.at(column) || cell.number;
    cells += cell.number ? markup("<td data-number='{}'>{}</td>", *cell.number, cell.content)
                         : markup("<td>{}</td>", cell.content);
  }
  rows_ += markup(stands_out ? "<tr class='best'>{}</tr>\n" : "<tr>{}</tr>\n", cells);
}

Markup Table::drawn() const {
  if (rows_.code().empty()) {
    return {};
  }
  Markup headings;
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    headings += markup("<th class='{}'><button>{}</button></th>",
                       has_numbers_[column] ? "number" : "text", headings_[column]);
  }
  return markup(
      "<div class='table'><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n",
      headings, rows_);
}

Page::Page(std::string title, Mood mood, std::string_view verdict, const Facts& facts)
    : title_(std::move(title)) {
  constexpr std::array kMoods{"good", "bad", "neutral"};
  Markup list;
  for (const auto& [label, text] : facts) {
    list += markup("<dt>{}</dt><dd>{}</dd>\n", label, text);
  }
  top_ = markup("<p id='verdict' class='{}'>{}</p>\n<dl>\n{}</dl>\n",
                kMoods.at(static_cast<std::size_t>(mood)), verdict, list);
}

void Page::add(std::string_view heading, std::string_view remark, const Markup& content) {
  if (content.code().empty()) {
    return;
  }
  const std::string id = fmt::format("{}", fmt::join(words(lower_case(heading)), "-"));
  links_ += markup("<a href='#{}'>{}</a>", id, heading);
  sections_ += markup("<section id='{}'>\n<h2>{}</h2>\n<p class='remark'>{}</p>\n{}</section>\n",
                      id, heading, remark, content);
}

std::string Page::text() const {
  return markup(kDocument, kPageVersion, title_, Markup::trusted(kStyleSheet), top_, links_,
                sections_, Markup::trusted(kScript))
      .code();
}

}  // namespace weft::html
