// A plug-in cannot be unloaded, so its tests start the program itself.
#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "tests/workloads/runs.h"

namespace weft::test {

class WithPlugins : public testing::Test {
 protected:
  /// In the scratch folder. Both texts go to the shell as they are.
  Outcome program(const std::string& arguments, const std::string& variable = "") {
    const int status =
        std::system(fmt::format("cd '{}' && WEFTSIM_PLUGINS='{}' '{}/weftsim' {} >out 2>err",
                                folder.path(), variable, program_directory().string(), arguments)
                        .c_str());
    return {WEXITSTATUS(status), folder.read("out"), folder.read("err")};
  }
  std::string refusal(const std::string& arguments, const std::string& variable = "") {
    const Outcome outcome = program(arguments, variable);
    EXPECT_EQ(outcome.status, 2) << arguments << outcome.out << outcome.err;
    return outcome.err;
  }
  static std::string plugin(const std::string& name) {
    return program_directory() / "tests" / (name + ".so");
  }

  Scratch folder;
};

}  // namespace weft::test
