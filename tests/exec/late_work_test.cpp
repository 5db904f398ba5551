// Kernels that wait for the host, and work that a fault or the program's end overtakes.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

class LateWork : public Exec {
 protected:
  Outcome run(const std::string& which, const std::string& options = "") {
    return exec(kAda + options, "late_work " + which, "timeout 300");
  }

  [[nodiscard]] std::vector<std::string> messages(std::string_view kind) const {
    std::vector<std::string> found;
    const Json findings = result().at("findings");
    for (const Json& finding : findings) {
      if (finding.at("kind") == kind) {
        found.push_back(finding.at("message"));
      }
    }
    return found;
  }
};

TEST_F(LateWork, AKernelIsNotDeadlockedWhileTheHostCanAnswer) {
  for (const char* backend : {" --backend functional", ""}) {
    for (const char* which : {"alarm", "busy", "caller", "sleeper"}) {
      const Outcome outcome = run(which, backend);
      EXPECT_EQ(outcome.out, "synchronize: cudaSuccess\n") << which << outcome.err;
      EXPECT_EQ(result().at("repeatable"), false) << which;
    }
  }
}

TEST_F(LateWork, NoAtomicIsLostBetweenAKernelAndTheHost) {
  for (const char* backend : {" --backend functional", ""}) {
    EXPECT_EQ(run("atomics", backend).out, "lost: 0\nlost: 0\n") << backend;
  }
}

TEST_F(LateWork, AThreadThatSleepsAndThenAnswersItsOwnKernelRepeats) {
  EXPECT_EQ(run("own-sleep", " --backend functional").status, 0);
  EXPECT_EQ(run("own-sleep").status, 0);
  EXPECT_NEAR(result().at("time_s"), 0.2, 0.0001);
  EXPECT_EQ(result().at("repeatable"), true);
}

TEST_F(LateWork, SleepsAreCutShortForAKernelThatWorksUntilItIsStopped) {
  EXPECT_EQ(run("worker").out, "synchronize: cudaSuccess\n");
  EXPECT_THAT(messages("approximation"), ElementsAre(HasSubstr("through a sleep")));
  EXPECT_EQ(result().at("repeatable"), false);
}

TEST_F(LateWork, TheGpusRunOnAfterAJumpOutOfASleep) {
  for (const char* which : {"jump-launch", "launch-jump"}) {
    EXPECT_EQ(run(which).status, 0) << which;
    EXPECT_THAT(messages("unrepeatable"), testing::Contains(HasSubstr("clocks show that delay")));
  }
}

TEST_F(LateWork, OnlyWorkThatNeedsAWaitIsUnfinished) {
  for (const auto& [which, count] :
       {std::pair{"last-event", 0U}, {"last-upload", 0U}, {"last-copy", 1U}}) {
    EXPECT_EQ(run(which).status, 0);
    EXPECT_EQ(messages("unfinished").size(), count) << which;
  }
}

TEST_F(LateWork, TheFindingsOfEveryProcessCount) {
  const Outcome outcome =
      exec(kAda, fmt::format(R"(sh -c '"$0" stray; "$0" last-copy; "$0" last-event' '{}')",
                             (program_directory() / "programs" / "late_work").string()));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(messages("stray-access"), ElementsAre(HasSubstr("stray write")));
  EXPECT_THAT(messages("unfinished"), testing::SizeIs(1));
}

TEST_F(LateWork, ASignalKeepsItsStatusAfterAStrayWrite) {
  EXPECT_EQ(run("stray-signal").status, 128 + SIGTERM);
  EXPECT_THAT(messages("stray-access"), testing::SizeIs(1));
}

TEST_F(LateWork, AKernelThatNoThreadCanAnswerIsDeadlocked) {
  for (const char* options : {" --backend functional", " --threads 2"}) {
    for (const char* which : {"gone", "blocked", "also-waiting"}) {
      EXPECT_EQ(run(which, options).status, 3) << which << options;
      EXPECT_THAT(messages("deadlock"), ElementsAre(HasSubstr("await_flag")));
    }
  }
}

TEST_F(LateWork, OneGlanceAtWhatAnotherThreadWritesDoesNotRepeat) {
  EXPECT_EQ(run("glance").status, 0);
  EXPECT_THAT(messages("unrepeatable"), testing::Contains(HasSubstr("another thread could write")));
}

// An H200 treats callbacks and resets like this. The second GPU's answer is as CUDA documents it.
TEST_F(LateWork, AFaultReachesCallbacksAndDropsTheKernelsBehindIt) {
  for (const char* backend : {" --backend functional", ""}) {
    for (const char* which : {"within-call", "callbacks"}) {
      EXPECT_EQ(run(which, backend).out,
                "synchronize: cudaErrorIllegalAddress\ncallback: cudaErrorIllegalAddress\n");
    }
    EXPECT_THAT(messages("unfinished"),
                ElementsAre(testing::EndsWith("fault: greet (2 launches)")));
  }
}

TEST_F(LateWork, AResetAfterAFaultSucceedsButLosesTheGpu) {
  const std::string one_gpu =
      "reset: cudaSuccess\nlast: cudaSuccess\nallocate: cudaErrorDevicesUnavailable\n"
      "set: cudaErrorDevicesUnavailable\nreset: cudaSuccess\n";
  EXPECT_EQ(run("reset").out, one_gpu);
  const Outcome two = run("reset", " --set system.gpus=2");
  EXPECT_EQ(two.out, one_gpu + "other: cudaErrorIllegalAddress\n");
  EXPECT_EQ(two.status, 1);
}

TEST_F(LateWork, WorkThatIsPendingAtExitIsNamedAndRunsOnForAWhile) {
  for (const char* backend : {" --backend functional", ""}) {
    const Outcome fault = run("exit-fault", backend);
    EXPECT_EQ(fault.status, 1);
    EXPECT_EQ(fault.out, "");
    EXPECT_THAT(messages("fault"), ElementsAre(HasSubstr("store_one")));
    EXPECT_THAT(messages("unfinished"), ElementsAre(HasSubstr("greet, store_one (2 launches)")));

    EXPECT_EQ(run("exit-endless", backend).status, 0);
    EXPECT_THAT(
        messages("unfinished"),
        ElementsAre(HasSubstr("without waiting"),
                    AllOf(HasSubstr("dropped"), HasSubstr("count_up"), HasSubstr("greet"))));
  }
}

}  // namespace
}  // namespace weft::test
