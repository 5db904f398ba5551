// One machine for several processes, and what they share.
#include <csignal>
#include <thread>

#include "sim/core/text.h"
#include "sim/os/process_tree.h"
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

const std::string kFourH100 = kH100 + " --set system.gpus=4";
const std::string kUntimed = " --backend functional";

class Processes : public Exec {
 protected:
  /// The shell stays, so the machine is in another process than the program. $0 is their folder.
  static std::string in_script(const std::string& script) {
    return fmt::format("sh -c '{}; exit $?' '{}/programs'", script, program_directory().string());
  }
  /// In nanoseconds.
  [[nodiscard]] double duration() const { return result().at("time_s").get<double>() * 1e9; }
};

TEST_F(Processes, ShareMemoryAndEventsAndRepeatHoweverTheyWait) {
  const std::string numbers = "1111 2111 3111 111 ";
  ASSERT_EQ(exec(kFourH100, "ranks blocking").out, numbers) << folder.read("err");
  EXPECT_THAT(findings_of("unrepeatable"), IsEmpty());
  const Json kernels = result().at("kernels");
  for (const char* topic : {"ranks blocking", "ranks yielding"}) {
    EXPECT_EQ(exec(kFourH100, topic).out, numbers);
    EXPECT_EQ(result().at("kernels"), kernels) << topic;
  }
  // The kernels take 30 to 120 us on their GPUs, side by side.
  EXPECT_LT(duration(), 300'000);
  EXPECT_EQ(exec(kFourH100 + kUntimed, "ranks yielding").out, numbers);
}

TEST_F(Processes, OneThatSpinsDoesNotStopTheOthers) {
  EXPECT_EQ(exec(kFourH100, "ranks spinning").out, "1111 2111 3111 111 ");
  EXPECT_THAT(findings_of("unrepeatable"), Contains(HasSubstr("spun")));
}

TEST_F(Processes, OneThatWaitsForAnotherSeesItsSimulatedTime) {
  const Outcome outcome = exec(kFourH100, "ranks bystander");
  const double microseconds = parse<double>(outcome.out);
  EXPECT_GT(microseconds, 0.99 * duration() / 1000) << outcome.err;
  EXPECT_LT(microseconds, result().at("host").at("wall_s").get<double>() * 1e6 / 2);
}

TEST_F(Processes, ASleepEndsAtItsSimulatedTime) {
  exec(kFourH100, "ranks sleeper");
  const Json kernels = result().at("kernels");
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_NEAR(kernels[1].at("start_s").get<double>() - kernels[0].at("start_s").get<double>(),
              300e-6, 1e-6);
}

TEST_F(Processes, ThoseThatWaitInShortSleepsHoldNobodyUp) {
  EXPECT_EQ(exec(kFourH100, "ranks dozers").status, 0);
  EXPECT_EQ(result().at("kernels").size(), 50U);
  EXPECT_THAT(findings_of("unrepeatable"), Not(Contains(HasSubstr("spun"))));
}

TEST_F(Processes, MeetInPagesThatBothHavePinned) {
  const std::string two = kAda + " --set system.gpus=2";
  for (const std::string& backend : {std::string{}, kUntimed, std::string{" --diagnose"}}) {
    EXPECT_EQ(exec(two + backend, "ranks through-host").out, "4") << backend;
  }
}

TEST_F(Processes, CannotReachEachOthersMemoryUnasked) {
  const Outcome outcome = exec(kH100, "ranks stranger");
  EXPECT_EQ(outcome.out, "cudaErrorInvalidValue cudaErrorIllegalAddress");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(findings_of("fault"), ElementsAre(HasSubstr("cudaIpcOpenMemHandle")));
}

TEST_F(Processes, GoOnWhenOneIsKilled) {
  EXPECT_EQ(exec(kFourH100, "ranks dies").out, "42");
  EXPECT_EQ(exec(kFourH100, "ranks missed").status, 3);
  EXPECT_THAT(findings_of("deadlock"), ElementsAre(HasSubstr("relay")));
}

TEST_F(Processes, EndWithTheirRun) {
  for (const auto& [topic, status] :
       {std::pair{"ranks abandon", 128 + SIGKILL}, {"ranks leave", 0}}) {
    const Outcome outcome = exec(kH100, topic);
    EXPECT_EQ(outcome.status, status);
    EXPECT_GT(duration(), 0);
    const auto child = static_cast<pid_t>(parse<unsigned>(outcome.out));
    for (int wait = 0; wait < 500 && threads_of(child, ""); ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    EXPECT_FALSE(threads_of(child, "")) << topic;
  }
}

TEST_F(Processes, OneThatIsLeftMayFinishItsWriting) {
  exec(kH100, in_script(fmt::format("$0/ranks hoard; (sleep 0.2; echo done >{}) & true",
                                    folder.path("late"))));
  EXPECT_EQ(folder.read("late"), "done\n");
}

TEST_F(Processes, AChildJoinsItsParentsMachine) {
  EXPECT_EQ(exec(kFourH100, "ranks parent").out, "7") << folder.read("err");
  EXPECT_EQ(result().at("kernels").size(), 2U);
}

TEST_F(Processes, OneAfterAnotherHaveOneReportAndAllTheMemory) {
  EXPECT_EQ(exec(kH100, in_script("$0/ranks hoard; $0/ranks hoard")).out, "1 1 ");
  EXPECT_EQ(result().at("kernels").size(), 2U);
}

TEST_F(Processes, AProgramDoesTheSameOnAMachineInAnotherProcess) {
  for (const char* program :
       {"statuses", "ordering", "advice", "graph-nodes", "texture-kernels", "heap"}) {
    const Outcome direct = exec(kH100, program);
    const double time = duration();
    const bool repeats = result().at("repeatable");
    const Outcome apart = exec(kH100, in_script(fmt::format("$0/{}", program)));
    EXPECT_EQ(apart.out, direct.out) << program;
    EXPECT_EQ(apart.status, direct.status) << program;
    if (repeats && result().at("repeatable") == true) {
      EXPECT_EQ(duration(), time) << program;
    }
  }
}

TEST_F(Processes, MappingsAndHandlesFollowACardsRules) {
  for (const std::string topic : {"rules", "handles", "files"}) {
    EXPECT_EQ(exec(kH100, "mappings " + topic).out, on_h200("mappings-" + topic));
  }
  EXPECT_EQ(exec(kH100 + kUntimed, "mappings rules").out, on_h200("mappings-rules"));
}

TEST_F(Processes, MulticastReachesAndJoinsAllGpus) {
  // Thread t of GPU g starts with (g + 1) t. The halves are 2048, 1, 1 and 1.
  const std::string sums =
      "310 4 4e-40 -310, 32\n220 4 4e-40 -220, 32\n130 4 4e-40 -130, 32\n40 4 4e-40 -40, 32\n"
      "0x6800 0x6802 -2\n";
  EXPECT_EQ(exec(kFourH100 + kUntimed, "mappings multicast").out, sums);
  EXPECT_EQ(exec(kFourH100 + " --record-trace trace", "mappings multicast").out, sums);
  const double time = duration();
  EXPECT_EQ(result().at("counters").at("host.multicast.joins"), 4 * 4);
  EXPECT_EQ(weftsim({"replay", folder.path("trace"), "--system", "h100", "--set", "system.gpus=4",
                     "--json", folder.path("result")})
                .status,
            0);
  EXPECT_EQ(duration(), time);
  for (const char* slower : {"latency=1us", "rate=10MB/s"}) {
    exec(kFourH100 + " --set system.topology.multicast." + slower, "mappings multicast");
    EXPECT_GT(duration(), time + 1000) << slower;
  }
}

TEST_F(Processes, ABindingLastsWhileAnyProcessHoldsItsObject) {
  EXPECT_EQ(exec(kFourH100, "mappings binder").out, "5 0") << folder.read("err");
}

TEST_F(Processes, MulticastNeedsASwitchAndItsAddresses) {
  for (const char* without : {"multicast.enabled=false", "nvlink=ring"}) {
    EXPECT_THAT(exec(kFourH100 + " --set system.topology." + without, "mappings multicast").out,
                HasSubstr("CUDA_ERROR_NOT_SUPPORTED"));
  }
  exec(kFourH100, "mappings not-multicast");
  EXPECT_THAT(findings_of("fault"), ElementsAre(HasSubstr("multimem.ld_reduce needs")));
}

}  // namespace
}  // namespace weft::test
