// The clocks that a program sees under `weftsim exec`.
//
// These tests must hold on a busy computer. So they make simulated time dwarf real time, with
// launches of a second each, and they give real time only lower bounds. Where they cannot, they
// take the least or the median of several attempts.
#include <sstream>

#include "tests/exec/exec_fixture.h"
#include "tools/cuda/launcher/toolkit.h"

namespace weft::test {
namespace {

const std::string kSlowLaunches = kAda + " --set system.host.launch_call=1000ms";

class HostClock : public Exec {
 protected:
  /// What tests/programs/host/clocks.cu prints, by name.
  std::map<std::string, double> shown(const std::string& options, const std::string& which,
                                      const std::string& environment = "") {
    return values_from(options, "clocks " + which, environment);
  }

  std::map<std::string, double> values_from(const std::string& options, const std::string& program,
                                            const std::string& environment = "") {
    // A wait that went by the wrong clock would last for 1000 s.
    const Outcome outcome = exec(options, program, environment + " timeout 300");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::map<std::string, double> values;
    std::istringstream lines(outcome.out);
    for (std::string name; lines >> name;) {
      lines >> values[name];
    }
    return values;
  }

  /// An environment in which disassembly takes an extra second, so the real clock gets ahead.
  std::string with_slow_tool() {
    folder.write("tools/nvdisasm", fmt::format("#!/bin/sh\nsleep 1\nexec '{}' \"$@\"\n",
                                               cuda::launcher::find_tool("nvdisasm").string()));
    std::filesystem::permissions(folder.path("tools/nvdisasm"), std::filesystem::perms::owner_all);
    return "WEFTSIM_CACHE=cache PATH=\"$PWD/tools:$PATH\"";
  }
};

TEST_F(HostClock, EveryClockShowsSimulatedTimeInCalls) {
  auto clocks = shown(kSlowLaunches + " --threads 2", "read");
  const double simulated = result().at("time_s");
  ASSERT_NEAR(simulated, 1000, 0.001);
  EXPECT_EQ(clocks.size(), 20U);
  for (const auto& [name, seconds] : clocks) {
    if (name != "real" && name != "children") {
      // `time` counts in whole seconds.
      EXPECT_NEAR(seconds, simulated, 1 + clocks["real"]) << name;
    }
  }
  EXPECT_GE(clocks["wall.chrono"], simulated - 1e-6);
  EXPECT_EQ(result().at("repeatable"), true);
}

TEST_F(HostClock, ABlockingWaitUsesNoCpuTime) {
  auto clocks = shown(kSlowLaunches, "read-blocking");
  EXPECT_GE(clocks["wall.chrono"], 1000);
  EXPECT_LE(clocks["cpu.process"], clocks["real"]);
}

TEST_F(HostClock, TheSimulatorsOwnWorkDoesNotShow) {
  auto clocks = shown(kAda, "read", with_slow_tool());
  EXPECT_GE(clocks["real"] - clocks["wall.chrono"], 0.99);
  EXPECT_EQ(clocks["children"], 0);
  EXPECT_LT(clocks["cpu.process"], result().at("host").at("cpu_s").get<double>() / 2);
}

TEST_F(HostClock, BriefWorkOfTheHostsShowsOnlyWhileTheGpusHaveNone) {
  auto clocks = shown(kAda, "beside");
  EXPECT_EQ(clocks["beside"], 0);
  EXPECT_GE(clocks["alone"], 49);
}

TEST_F(HostClock, RealClocksCanBeAskedFor) {
  auto clocks = shown(kSlowLaunches + " --host-clock real", "read");
  EXPECT_LT(clocks["wall.chrono"], 1000);
  EXPECT_LT(clocks["cpu.process"], 1000);
  shown(kAda + " --host-clock real", "sleep");
  EXPECT_LT(result().at("time_s"), 0.02);

  const Outcome wrong = exec(kAda + " --host-clock fast", "clocks read");
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr("--host-clock: use simulated or real"));
}

TEST_F(HostClock, ASleepPassesSimulatedTimeInWhichTheGpusGoOn) {
  for (const char* options : {" --backend functional", " --record-trace trace"}) {
    const auto sleeps = shown(kAda + options, "sleep");
    EXPECT_EQ(sleeps.size(), 7U);
    for (const auto& [name, milliseconds] : sleeps) {
      EXPECT_NEAR(milliseconds, 20, 0.05) << name << options;
    }
  }
  const Json recorded = result();
  shown(kAda, "sleep");
  EXPECT_EQ(result().at("repeatable"), true);
  EXPECT_EQ(result().at("kernels"), recorded.at("kernels"));

  const Outcome replay = weftsim(
      {"replay", folder.path("trace"), "--system", "rtx4060ti", "--json", folder.path("again")});
  ASSERT_EQ(replay.status, 0) << replay.err;
  EXPECT_EQ(Json::parse(folder.read("again")).at("time_s"), recorded.at("time_s"));
}

TEST_F(HostClock, ATraceFromBeforeSleepsWereRecordedStillReplays) {
  const std::string trace = WEFT_SOURCE_DIR "/tests/released/0.1.0/sleeping-program.trace";
  const Outcome replay =
      weftsim({"replay", trace, "--system", "rtx4060ti", "--json", folder.path("result")});
  ASSERT_EQ(replay.status, 0) << replay.err;
  EXPECT_EQ(result().at("kernels").size(), 7U);
  EXPECT_LT(result().at("time_s"), 0.02);
}

TEST_F(HostClock, ASleepCountsTowardsTheTimeLimit) {
  EXPECT_EQ(exec(kAda + " --max-time 10ms", "clocks sleep").status, 3);
  EXPECT_NEAR(result().at("time_s"), 0.01, 1e-9);
  EXPECT_EQ(result().at("findings").at(0).at("kind"), "stopped");
}

TEST_F(HostClock, ASleepShowsItsLengthHoweverLateItEnds) {
  auto sleeps = values_from(kAda, "waits oversleep");
  EXPECT_GE(sleeps["least"], 100e-6);
  EXPECT_LT(sleeps["median"], 200e-6);
}

TEST_F(HostClock, ACallbackThatSleepsHoldsItsStream) {
  shown(kAda, "callback");
  EXPECT_GE(result().at("time_s"), 0.02);
}

TEST_F(HostClock, ASignalEndsASleep) {
  EXPECT_GT(shown(kAda, "interrupt")["left"], 9000);
  EXPECT_LT(result().at("time_s"), 1000);
  EXPECT_EQ(result().at("repeatable"), false);
}

TEST_F(HostClock, TimedWaitsLastTheirTimeWhicheverClockIsAhead) {
  for (const auto& waits : {shown(kSlowLaunches, "wait"), shown(kAda, "wait", with_slow_tool())}) {
    EXPECT_EQ(waits.size(), 15U);
    for (const auto& [name, seconds] : waits) {
      EXPECT_GE(seconds, 0.0199) << name;
    }
  }
  EXPECT_EQ(result().at("repeatable"), false) << "it sleeps until a time on its clock";
}

TEST_F(HostClock, AWaitForACallbackLastsAsLongAsTheWorkBeforeIt) {
  const auto waits = values_from(kAda, "waits callbacks");
  EXPECT_EQ(waits.size(), 7U);
  for (const auto& [name, seconds] : waits) {
    EXPECT_LT(seconds, 0.09) << name;
  }
  EXPECT_EQ(result().at("repeatable"), false);
}

TEST_F(HostClock, TheGpusGoOnUntilAWaitExpiresAndNoFurther) {
  auto ended = values_from(kAda, "waits in-vain");
  // A thread that loses its core just before it waits may find that its deadline has passed.
  EXPECT_GE(ended["short"], 3);
  EXPECT_EQ(ended["long"], 0);
}

TEST_F(HostClock, ASpinOnPinnedMemoryShowsTheWorkThatItWaitedFor) {
  auto spins = values_from(kAda, "waits spin");
  for (const char* name : {"kernel", "copy", "then-call"}) {
    EXPECT_GE(spins[name], 0.0005) << name;
    EXPECT_LT(spins[name], 0.09) << name;
  }
  EXPECT_GE(spins["then-work"], 0.09) << "a host that ends later may have computed all along";
}

TEST_F(HostClock, OpenMpThreadsDoNotSpinUnlessTheUserSaysSo) {
  const std::string program = "sh -c 'echo $OMP_WAIT_POLICY'";
  EXPECT_EQ(exec(kAda, program, "env -u OMP_WAIT_POLICY").out, "passive\n");
  EXPECT_EQ(exec(kAda, program, "OMP_WAIT_POLICY=active").out, "active\n");
}

TEST_F(HostClock, NoThreadSeesAClockGoBack) {
  EXPECT_THAT(shown(kAda + " --threads 2", "threads"), ElementsAre(testing::Pair("steps-back", 0)));
}

TEST_F(HostClock, ChildrenKeepWorkingAndAForkedOneKeepsTheTime) {
  auto children = shown(kSlowLaunches, "children");
  EXPECT_GE(children["forked"], 0.02);
  EXPECT_EQ(children["shell"], 5);
  EXPECT_NEAR(result().at("time_s"), 1000, 0.001);
}

TEST_F(HostClock, TheFunctionalBackendSaysThatItsTimesMeanNothing) {
  EXPECT_THAT(exec(kAda + " --backend functional", "clocks read").err,
              HasSubstr("says nothing about a GPU"));
  EXPECT_EQ(result().at("findings").at(0).at("kind"), "nominal-times");
}

TEST_F(HostClock, HelpOffersOnlyBackendsThatWork) {
  EXPECT_THAT(weftsim({"exec", "--help"}).out,
              AllOf(HasSubstr("functional"), HasSubstr("--host-clock"), Not(HasSubstr("cuda,")),
                    Not(HasSubstr("cpu"))));
}

}  // namespace
}  // namespace weft::test
