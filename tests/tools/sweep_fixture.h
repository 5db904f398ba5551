// What the tests of sweeps share: a small sweep, and ways to look at its folder.
#pragma once

#include <boost/tokenizer.hpp>
#include <map>

#include "sim/core/text.h"
#include "sim/os/environment.h"
#include "tests/support/test_machine.h"
#include "tools/sweep/points/process.h"

namespace weft::test {

using CsvRow = std::map<std::string, std::string>;

constexpr const char* kSmallSweep =
    "experiment: field-ops\n"
    "system: {gpu: {sms: 2}}\n"
    "workload: {op: add, elements: 512}\n";

/// Runs a program to its end, or kills it when `should_stop`. Both its streams land in `out`.
inline Outcome run_tool(
    const Strings& words, const Path& folder,
    std::function<bool()> should_stop = [] { return false; }) {
  Outcome outcome{};
  const auto keep = [&](std::string_view piece) { outcome.out += piece; };
  const sweep::ProcessEnd end =
      sweep::run_process({words, folder, keep, std::move(should_stop), SIGKILL});
  outcome.status = end.kind == sweep::ProcessEnd::Kind::Exited ? end.number : -1;
  return outcome;
}

class SweepFixture : public testing::Test {
 protected:
  /// Writes the sweep's file, and returns the command line for it.
  Strings command_for(const std::string& text, const Strings& options = {}) {
    Strings words{"sweep", folder.write("s.yaml", text), "--out", folder.path("out")};
    words.insert(words.end(), options.begin(), options.end());
    return words;
  }

  Outcome run_sweep(const std::string& text, const Strings& options = {}) {
    return weftsim(command_for(text, options));
  }

  /// The same for the built program.
  Strings program_for(const std::string& text, const Strings& options = {}) {
    Strings words = command_for(text, options);
    words.insert(words.begin(), program_directory() / "weftsim");
    return words;
  }

  std::vector<CsvRow> table(const std::string& out = "out") {
    using Separator = boost::escaped_list_separator<char>;
    const std::string text = folder.read(out + "/results.csv");
    std::vector<Strings> lines;
    for (const std::string_view line : split(trim(text), '\n')) {
      const std::string kept(line);
      const boost::tokenizer<Separator> fields(kept, Separator("", ",", "\""));
      lines.emplace_back(fields.begin(), fields.end());
    }
    std::vector<CsvRow> rows(lines.size() - 1);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      EXPECT_EQ(lines[row + 1].size(), lines[0].size());
      for (std::size_t column = 0; column < lines[0].size(); ++column) {
        rows[row][lines[0][column]] = lines[row + 1].at(column);
      }
    }
    return rows;
  }

  Strings column(const std::string& name) {
    Strings values;
    for (const CsvRow& row : table()) {
      values.push_back(row.at(name));
    }
    return values;
  }

  std::vector<CsvRow> table_without_host(const std::string& out = "out") {
    std::vector<CsvRow> rows = table(out);
    for (CsvRow& row : rows) {
      std::erase_if(row, [](const auto& cell) { return cell.first.starts_with("host."); });
    }
    return rows;
  }

  /// Each point's result, by its folder. Its host figures tell one run of a point from another.
  CsvRow finished_points(const std::string& out = "out") {
    CsvRow results;
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::directory_iterator(folder.path(out + "/points"), missing)) {
      if (std::filesystem::exists(entry.path() / "result.json")) {
        results[entry.path().filename()] = read_text(entry.path() / "result.json", 16_MiB);
      }
    }
    return results;
  }

  Scratch folder;
};

}  // namespace weft::test
