#include "models/memory/replacement.h"
#include "tests/support/plugin_fixture.h"

namespace weft::test {
namespace {

class Plugins : public WithPlugins {
 protected:
  const std::string thrash = plugin("thrash");
  const std::string unruly = plugin("unruly");
  const std::string experiment = "'" WEFT_SOURCE_DIR
                                 "/examples/plugin/thrash.yaml' --set system.gpu.sms=2 --set "
                                 "system.gpu.l2.size=64KiB --set workload.size=96KiB ";
};

TEST_F(Plugins, TheExamplesPolicyKeepsAPartOfTheExamplesArray) {
  const auto misses = [&](const std::string& setting) {
    const Outcome outcome = program(fmt::format(
        "run {} --plugin '{}' --json r --set system.gpu.l2.{}", experiment, thrash, setting));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const Json result = Json::parse(folder.read("r"));
    EXPECT_EQ(result.at("verified"), true);
    return result.at("counters").at("gpu0.l2.read_misses").get<double>();
  };
  const double with_lru = misses("replacement=lru");
  EXPECT_LT(misses("replacement=bimodal"), 0.7 * with_lru);
  EXPECT_EQ(misses("bimodal.period=1"), with_lru);
}

TEST_F(Plugins, ComeFromTheOptionAndTheVariableOnceEach) {
  std::filesystem::create_symlink(thrash, folder.path("a link.so"));
  EXPECT_THAT(program("list --plugin 'a link.so'", thrash + "::" + unruly).out,
              AllOf(HasSubstr("rescan"), HasSubstr("bimodal"), HasSubstr("unruly")));
  EXPECT_THAT(program("describe schema", "a link.so").out,
              AllOf(HasSubstr("\"passes\""), HasSubstr("\"period\"")));
  EXPECT_THAT(refusal("run " + experiment), HasSubstr("'rescan'"));
}

TEST_F(Plugins, WhatCannotBeLoadedIsNamedWithTheCause) {
  folder.write("notes.so", "This is not a shared object.");
  std::filesystem::copy(thrash, folder.path("copy.so"));
  EXPECT_THAT(refusal("list --plugin gone.so"),
              AllOf(HasSubstr("--plugin"), HasSubstr("gone.so"), HasSubstr("No such file")));
  EXPECT_THAT(refusal("list", "notes.so"),
              AllOf(HasSubstr("WEFTSIM_PLUGINS"), HasSubstr("notes.so")));
  EXPECT_THAT(refusal("list --plugin ."), HasSubstr("not a file"));
  EXPECT_THAT(refusal("list", library_directory() / "libweftsim.so"),
              HasSubstr("registers no policy"));
  EXPECT_THAT(refusal("list --plugin copy.so", thrash), HasSubstr("exists already"));
  EXPECT_THAT(refusal("run --plugin copy.so " + experiment), HasSubstr("copy.kernels"));
}

TEST_F(Plugins, APolicyThatBreaksItsContractIsNamed) {
  for (const auto& [setting, kind] : {std::pair{"gpu.sm.scheduler=unruly", "warp scheduler"},
                                      {"gpu.dispatch.policy=unruly", "block dispatch"},
                                      {"gpu.dispatch.policy=idle", "block dispatch"},
                                      {"gpu.l2.replacement=unruly", "cache replacement"},
                                      {"gpu.l2.mapping=unruly", "address mapping"},
                                      {"gpu.dram.scheduler=unruly", "DRAM scheduler"},
                                      {"topology.routing=unruly", "routing"}}) {
    EXPECT_THAT(
        refusal(fmt::format("run {} --set system.{}", experiment, setting), thrash + ":" + unruly),
        HasSubstr(fmt::format("the {} policy", kind)));
  }
}

TEST_F(Plugins, ARefusedRegistrationStopsTheNextExperiment) {
  const auto refused = [](std::string_view name, unsigned interface) {
    register_extension({Policy::kFamily, Replacement::kKind, name, ""}, interface);
    return error_of([] { test_system(); });
  };
  EXPECT_THAT(refused("lru", kPluginInterface), HasSubstr("'lru' exists already"));
  EXPECT_THAT(refused("My.Policy", kPluginInterface), HasSubstr("small letters"));
  EXPECT_THAT(refused("newer", kPluginInterface + 1), HasSubstr("build it again"));
}

}  // namespace
}  // namespace weft::test
