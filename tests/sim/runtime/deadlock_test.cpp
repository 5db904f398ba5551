#include "sim/runtime/deadlock.h"
#include "tests/support/racing_kernels.h"

namespace weft::test {
namespace {

using Racers = std::vector<RacingKernels::Racer>;

std::string loop_while(const std::string& body, const std::string& condition) {
  return "again:\n" + body + "\nISETP." + condition + ", PT\n@P0 BRA $again\n";
}

const std::string kPollY = loop_while("LDG.E.STRONG.SYS R3, [R6.64]", "EQ.AND P0, PT, R3, RZ");
const std::string kSetY = "STG.E.STRONG.SYS [R6.64], R2";

class Deadlocks : public testing::TestWithParam<BackendKind> {
 protected:
  static void run(const Racers& racers, unsigned warps, Time limit, Strings settings = {}) {
    settings.insert(settings.end(), {"gpus=2", "peer_access=nvlink"});
    RacingKernels(settings, 0, 1, {.max_time = limit}, GetParam()).run(racers, warps);
  }

  static std::string report(const Racers& racers, unsigned warps = 1,
                            const Strings& settings = {}) {
    return error_of<Deadlock>([&] { run(racers, warps, 1000_ms, settings); });
  }
};

INSTANTIATE_TEST_SUITE_P(On, Deadlocks, testing::Values(BackendKind::Sim, BackendKind::Functional),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(Deadlocks, AFlagThatNobodySetsIsNamed) {
  EXPECT_THAT(report({{0, kPollY}}),
              AllOf(HasSubstr("the host waits for queue 0"), HasSubstr("gpu0: 1 warp(s)"),
                    HasSubstr("polling 0x208000000000 (memory of gpu1)"),
                    HasSubstr("(LDG.E.STRONG.SYS R3, [R6.64])")));
}

TEST_P(Deadlocks, WarpsBehindAPollerWaitAtTheirBarrier) {
  const std::string code =
      "ISETP.NE.AND P1, PT, R1, RZ, PT\n@P1 BRA $meet\n" + kPollY + "meet:\nBAR.SYNC 0x0";
  EXPECT_THAT(report({{0, code}}, 4),
              AllOf(HasSubstr("1 warp(s), from block 0 on: polling"),
                    HasSubstr("3 warp(s), from block 0 on: at the barrier")));
}

TEST_P(Deadlocks, SleepsLocksAndLongCyclesDoNotHideOne) {
  const std::string lock =
      "MOV R11, 0x1\nMOV R10, RZ\n" +
      loop_while("ATOMG.E.CAS.STRONG.SYS PT, R3, [R6], R10, R11", "NE.AND P0, PT, R3, RZ");
  EXPECT_THAT(report({{0, lock}, {1, lock}}), HasSubstr("(ATOMG.E.CAS"));
  EXPECT_THAT(report({{0, loop_while("NANOSLEEP 0x186a0\nLDG.E.STRONG.SYS R3, [R6.64]",
                                     "EQ.AND P0, PT, R3, RZ")}}),
              HasSubstr("polling"));
  EXPECT_THAT(report({{0, loop_while("IADD3 R3, R3, 0x1000000, RZ", "NE.AND P0, PT, R2, RZ")}}),
              HasSubstr("in an endless loop"));
}

TEST_P(Deadlocks, ALongFiniteWaitIsNone) {
  // Progress that shows only in a register, in shared memory, in an atomic's word, or on the clock.
  const std::string until_limit = "LT.U32.AND P0, PT, R3, 0x4000";
  const std::string forget =
      "\nISETP.LT.U32.AND P1, PT, R3, 0x4000, PT\nMOV R3, RZ\n@P1 BRA $again\n";
  for (const std::string& slow :
       {loop_while("IADD3 R3, R3, 0x1, RZ", until_limit),
        "again:\nLDS R3, [RZ]\nIADD3 R3, R3, 0x1, RZ\nSTS [RZ], R3" + forget,
        "again:\nATOMG.E.ADD.STRONG.GPU PT, R3, [R4.64], R2" + forget,
        "again:\nCS2R.32 R3, SR_CLOCKLO\nSHF.R.U32.HI R3, RZ, 0x6, R3" + forget}) {
    EXPECT_NO_THROW(run({{1, kPollY}, {0, slow + kSetY}}, 1, 1000_ms)) << slow;
  }
  EXPECT_NO_THROW(run({{1, kPollY}, {0, "NANOSLEEP 0xf4240\n" + kSetY}}, 1, 1000_ms));
  // The flag is on a slow link, and its writer already waits for the answer.
  const std::string poll_x = loop_while("LDG.E.STRONG.SYS R3, [R4.64]", "EQ.AND P0, PT, R3, RZ");
  EXPECT_NO_THROW(run({{1, kPollY + "STG.E.STRONG.SYS [R4.64], R2"}, {0, kSetY + "\n" + poll_x}}, 1,
                      1000_ms, {"nvlink.latency=200us"}));
}

TEST_P(Deadlocks, AnEndlessLoopThatChangesEndsByTheTimeLimit) {
  const std::string counting = loop_while("IADD3 R3, R3, 0x1, RZ", "NE.AND P0, PT, R2, RZ");
  EXPECT_THAT(error_of<LimitError>([&] {
                run({{0, counting}}, 1, 200_us);
              }),
              HasSubstr("--max-time"));
}

}  // namespace
}  // namespace weft::test
