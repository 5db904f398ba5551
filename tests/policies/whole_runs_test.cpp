#include "sim/core/policy.h"
#include "sim/core/schema.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

TEST(Policies, NoneChangesAnOutputOrLetsTheWindowShow) {
  const Strings small{
      "system.gpu.sms=3",        "system.gpu.l2.size=16KiB", "system.gpu.l2.slices=3",
      "system.gpu.l1.size=2KiB", "system.gpu.dram.banks=2",  "system.gpus=1",
      "workload.elements=600",   "workload.op=add",          "workload.block=96"};
  Experiment experiment = test_system();
  const Schema schema(experiment);
  // Each round moves every key that names a policy on to its next one.
  std::size_t rounds = 0;
  for (std::size_t round = 0; round == 0 || round < rounds; ++round) {
    Strings settings = small;
    for (const Parameter& parameter : schema.parameters()) {
      const Strings& names = parameter.form.choices;
      if (std::ranges::any_of(extension_catalog(), [&](const ExtensionEntry& entry) {
            return entry.family == Policy::kFamily && !names.empty() && entry.name == names.front();
          })) {
        rounds = std::max(rounds, names.size());
        settings.push_back(parameter.key + "=" + names[round % names.size()]);
      }
    }
    ASSERT_GT(settings.size(), small.size());
    const Json wide = json_result("field-ops", settings);
    const Json narrow = json_result("field-ops", settings + Strings{"system.gpu.run_ahead=1"});
    EXPECT_EQ(wide.at("time_s"), narrow.at("time_s")) << testing::PrintToString(settings);
    EXPECT_EQ(wide.at("counters"), narrow.at("counters")) << testing::PrintToString(settings);
  }
}

TEST(Policies, AWrongNameGetsTheRightOnes) {
  EXPECT_THAT(refusal_of("field-ops", {"system.gpu.l2.replacement=rrip"}),
              AllOf(HasSubstr("system.gpu.l2.replacement"), HasSubstr("srrip")));
  EXPECT_THAT(refusal_of("field-ops", {"system.gpu.dram.row_size=200B"}), HasSubstr("128 B"));
}

}  // namespace
}  // namespace weft::test
