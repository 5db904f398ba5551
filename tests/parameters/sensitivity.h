// Finding out whether parameters do anything.
#pragma once

#include <functional>
#include <map>

#include "tests/support/test_machine.h"

namespace weft::test {

/// A small run, on which some of the parameters should bear.
struct Scenario {
  Strings prefixes;  ///< Of those parameters' keys.
  Strings settings;
  /// What came of a run, without any echo of the settings. Throws InputError if it refuses them.
  std::function<std::string(const Strings& settings)> observe;
};

/// For keys whose other values cannot be derived: the assignments to try.
using Trials = std::map<std::string, Strings>;

/// The keys under `section` that change no scenario's result. A number is tried at four times and
/// at a quarter of its value. A choice that changes nothing is given as KEY=CHOICE.
Strings idle_parameters(const std::string& section, const std::vector<Scenario>& scenarios,
                        const Trials& trials);

/// Runs the workload that the settings name, and returns its time, counters, verdict and output.
std::string observe_workload(const Strings& settings);

}  // namespace weft::test
