// Running an experiment, for tests that look at its result.
#pragma once

#include "sim/report/json.h"
#include "tests/support/test_machine.h"

namespace weft::test {

inline Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// It is a failure unless the result is verified.
inline Json json_result(const std::string& experiment, const Strings& settings,
                        const std::string& backend = "sim") {
  const Scratch folder;
  const Outcome outcome =
      weftsim({"run", experiment, "--backend", backend, "--json", folder.path("r")}, settings);
  EXPECT_EQ(outcome.status, 0) << outcome.err << outcome.out << testing::PrintToString(settings);
  return Json::parse(folder.read("r"));
}

inline double kernel_seconds(const Json& result) {
  return result.at("gpus").at(0).at("computing_s");
}

/// The contents of `workload.output`, or else what went wrong.
inline std::string output_of(const std::string& experiment, const Strings& settings,
                             const std::string& backend) {
  const Scratch folder;
  const Outcome outcome = weftsim({"run", experiment, "--backend", backend},
                                  settings + Strings{"workload.output=" + folder.path("out")});
  return outcome.status == 0 ? folder.read("out") : outcome.err + outcome.out;
}

/// The message with which the input is refused. It is a failure unless the status is 2.
inline std::string refusal_of(const std::string& experiment, const Strings& settings) {
  const Outcome outcome = weftsim({"run", experiment, "--backend", "functional"}, settings);
  EXPECT_EQ(outcome.status, 2) << outcome.out << outcome.err;
  return outcome.err;
}

}  // namespace weft::test
