// What weftsim says about its counters, keys and commands.
#include <set>

#include "sim/core/schema.h"
#include "sim/core/text.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

TEST(Counters, AllThatARunReportsAreDescribed) {
  std::set<std::string_view> described;
  for (const CounterInfo& counter : System{}.counters()) {
    EXPECT_FALSE(counter.unit.empty() || counter.description.empty()) << counter.name;
    EXPECT_THAT(std::string(counter.nsight),
                testing::MatchesRegex("([a-z0-9]+__[a-z0-9_]+\\.sum( \\+ |$))*"));
    described.insert(counter.name);
  }
  const Json result = json_result("two-islands", {"workload.size=256", "system.gpu.sms=2"});
  ASSERT_GT(result.at("counters").size(), described.size());
  for (const auto& [name, value] : result.at("counters").items()) {
    EXPECT_TRUE(described.contains(name.substr(name.find('.') + 1))) << name;
  }
  EXPECT_THAT(weftsim({"describe", "counters"}).out,
              HasSubstr("dram.read_bytes\n    Read from DRAM (bytes)\n"
                        "    Nsight Compute: dram__bytes_read.sum\n"));
}

// .ci/packages checks the shipped configs against it, with a validator.
TEST(JsonSchema, HasEveryParameterWithItsDescription) {
  const Json definitions = Json::parse(weftsim({"describe", "schema"}).out).at("definitions");
  Experiment experiment = test_system();
  const Schema schema(experiment);
  for (const Parameter& parameter : schema.parameters()) {
    const Json* node = &definitions.at("system");
    const std::string key = parameter.key.substr(parameter.key.find('.') + 1);
    for (const std::string_view part : split(key, '.')) {
      node = part == "gpu" ? &definitions.at("gpu") : &node->at("properties").at(std::string(part));
    }
    EXPECT_THAT(node->at("description").get<std::string>(), HasSubstr(parameter.description));
  }
  const Json& l2 = definitions.at("gpu").at("properties").at("l2").at("properties");
  EXPECT_EQ(l2.at("ways").at("maximum"), 1024);
  EXPECT_THAT(l2.at("replacement").at("enum").get<Strings>(), testing::Contains("srrip"));
}

/// The indented lines that start with the program's name.
Strings commands_in(const std::string& help) {
  Strings lines;
  for (std::size_t at = 0; (at = help.find("\n  weftsim ", at)) != std::string::npos;) {
    at += 3;
    lines.push_back(help.substr(at, help.find('\n', at) - at));
  }
  return lines;
}

TEST(Help, EveryCommandHasExamplesThatUseItsOwnOptions) {
  const Strings commands = commands_in(weftsim({"--help"}).out);
  ASSERT_GE(commands.size(), 7U);
  for (const std::string& line : commands) {
    const std::string name(words(line).at(1));
    const std::string help = weftsim({name, "--help"}).out;
    EXPECT_EQ(weftsim({"help", name}).out, help);
    EXPECT_FALSE(commands_in(help).empty()) << name;
    for (const std::string_view example : commands_in(help)) {
      for (const std::string_view word : words(example.substr(0, example.find(" -- ")))) {
        const std::string option(word.substr(0, word.find('=')));
        EXPECT_TRUE(!option.starts_with("--") ||
                    help.find("\n  " + option + " ") != std::string::npos)
            << example;
      }
    }
  }
  EXPECT_THAT(weftsim({"--version"}).out, testing::MatchesRegex("weftsim [0-9]+\\.[0-9.]+\n"));
}

}  // namespace
}  // namespace weft::test
