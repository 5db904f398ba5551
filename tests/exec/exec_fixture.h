// Runs the CUDA programs of tests/programs under `weftsim exec`.
#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include "sim/report/json.h"
#include "tests/support/test_machine.h"

namespace weft::test {

using ::testing::Not;

inline const std::string kH100 = "--system h100";
inline const std::string kAda = "--system rtx4060ti";

class Exec : public testing::Test {
 protected:
  /// In a process of its own, since the program writes to the real standard output.
  Outcome exec(const std::string& options, const std::string& program,
               const std::string& environment = "") {
    const std::string build = program_directory();
    const std::string command = fmt::format(
        "unset CUDA_VISIBLE_DEVICES CUDA_LAUNCH_BLOCKING; "
        "cd '{0}' && WEFTSIM_CACHE='{1}/cache' {2} '{1}/weftsim' exec --json result {3} -- "
        "{4} >out 2>err",
        folder.path(), build, environment, options,
        program.starts_with("sh ") ? program : fmt::format("'{}'/programs/{}", build, program));
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), folder.read("out"), folder.read("err")};
  }

  [[nodiscard]] Json result() const { return Json::parse(folder.read("result")); }

  /// Each must be in the summary too.
  std::vector<std::string> findings_of(const std::string& kind) {
    std::vector<std::string> messages;
    const Json all = result().at("findings");
    for (const Json& finding : all) {
      if (finding.at("kind") == kind) {
        messages.push_back(finding.at("message"));
        EXPECT_THAT(folder.read("err"), HasSubstr(messages.back().substr(0, 40)));
      }
    }
    return messages;
  }

  static std::string on_h100(const std::string& program) {
    return read_text(WEFT_SOURCE_DIR "/tests/programs/on_h100/" + program + ".txt", 1_MiB);
  }
  static std::string on_h200(const std::string& program) {
    return read_text(WEFT_SOURCE_DIR "/tests/programs/on_h200/" + program + ".txt", 1_MiB);
  }

  /// FILE:LINE of the line that is marked like this, in a file under tests/programs.
  static std::string line_of(const std::string& mark, const Path& file = "failures.cu") {
    const std::string text = read_text(WEFT_SOURCE_DIR "/tests/programs" / file, 1_MiB);
    const std::string before = text.substr(0, text.find("// Line: " + mark));
    return fmt::format("{}:{}", file.filename().string(), std::ranges::count(before, '\n') + 1);
  }

  Scratch folder;
};

}  // namespace weft::test
