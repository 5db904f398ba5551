// Compiled kernels end, or do not end, as they did on a card.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

class ExecKernels : public Exec, public testing::WithParamInterface<std::string> {
 protected:
  Outcome run(const std::string& program) {
    return exec(kH100 + " --backend " + GetParam(), program);
  }
};

INSTANTIATE_TEST_SUITE_P(Backends, ExecKernels, testing::Values("sim", "functional"),
                         [](const auto& test) { return test.param; });

TEST_P(ExecKernels, EveryLaneOfAWarpGetsItsTurnAtALock) {
  const Outcome outcome = run("handovers");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith(on_h200("handovers")));
}

TEST_P(ExecKernels, LanesThatMeetWhileOneHoldsALockAreADeadlock) {
  const Outcome outcome = run("handovers meeting");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("deadlock"));
}

TEST_P(ExecKernels, RunWithoutOptimisation) {
  const Outcome outcome = run("unoptimised");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("30\n1030\n2060\n"));
}

}  // namespace
}  // namespace weft::test
