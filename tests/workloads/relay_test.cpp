// The persistent AES pipelines, and every pairing of mapping, sync and topology.
#include <fmt/format.h>

#include "sim/report/json.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

const Strings kTinyRun{"system.gpu.sms=4", "system.gpu.l2.size=256KiB", "workload.size=1712",
                       "workload.chunk=560"};

struct JsonRun {
  JsonRun(Strings arguments, Strings settings, const Strings& more = {}) {
    const Scratch folder;
    arguments.insert(arguments.end(), {"--json", folder.path("result.json")});
    settings.insert(settings.end(), more.begin(), more.end());
    outcome = weftsim(arguments, settings);
    if (!folder.names().empty()) {
      json = Json::parse(folder.read("result.json"));
      json.erase("host");
    }
  }

  [[nodiscard]] Strings findings(const std::string& kind) const {
    Strings messages;
    for (const Json& finding : json.at("findings")) {
      if (finding.at("kind") == kind) {
        messages.push_back(finding.at("message"));
      }
    }
    return messages;
  }

  [[nodiscard]] std::uint64_t counter(const std::string& name) const {
    return json.at("counters").at(name);
  }

  Outcome outcome;
  Json json;
};

class Pairings : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Slow, Pairings,
                         testing::Values("serial", "drain", "events", "graph", "spinlock",
                                         "signal"),
                         [](const auto& test) { return test.param; });

TEST_P(Pairings, GiveTheRightCiphertextWithNoStaleRead) {
  const std::vector<Strings> systems{
      {"system.gpus=1"},
      {"system.gpus=2", "system.peer_access=nvlink"},
      {"system.gpus=8", "system.gpu.architecture=sm_90"},
      {"system.gpu.l2.remote_size=64KiB"},
      {"system.peer_access=pcie"},
      {"system.peer_access=pcie", "system.topology.pcie_switches=2"},
      {"system.peer_access=nvlink"},
      {"system.peer_access=nvlink", "system.topology.nvlink=ring"},
      {"system.peer_access=nvlink", "system.topology.nvlink=all-to-all"},
      {"system.preset=" + (data_directory() / "configs/experiments/two-islands.yaml").string()}};
  const bool persists = GetParam() == "spinlock" || GetParam() == "signal";
  unsigned turn = 0;
  for (const std::string mapping : {"stages", "rounds", "data"}) {
    for (Strings settings : systems) {
      settings.insert(settings.end(),
                      {"workload.mapping=" + mapping, "workload.sync=" + GetParam()});
      if (++turn % 3 == 0) {
        settings.insert(settings.end(), {"workload.mode=ctr", "workload.size=1709",
                                         "workload.iv=ffffffffffffffffffffffffffffffd0"});
      }
      const JsonRun run({"run", "aes-pipeline", "--diagnose", "--jitter", std::to_string(turn)},
                        kTinyRun, settings);
      SCOPED_TRACE(
          fmt::format("{}\n{}", fmt::join(settings, " "), run.outcome.out + run.outcome.err));
      if (persists && mapping == "data") {
        EXPECT_THAT(run.outcome.err, HasSubstr("nothing to wait for"));
      } else {
        ASSERT_EQ(run.outcome.status, 0);
        EXPECT_THAT(run.findings("stale-read"), testing::IsEmpty());
      }
    }
  }
}

TEST(SlowAesVariantsOfTheRelay, WorkWithEveryRingSizeOnBothBackends) {
  for (const Strings& settings : std::vector<Strings>{
           {"workload.relay.slots=1", "workload.chunk=128", "workload.relay.in_flight=3"},
           {"workload.relay.slots=3", "workload.chunk=112", "workload.relay.in_flight=11"},
           {"workload.size=20000", "workload.chunk=9008", "workload.relay.sleep=300ns"},
           {"workload.mapping=rounds", "system.gpus=15", "workload.key=" + std::string(64, '7')},
           {"workload.mapping=rounds", "workload.host_memory=pageable", "workload.sync=signal"}}) {
    for (const char* backend : {"sim", "functional"}) {
      const JsonRun run({"run", "aes-spinlock", "--backend", backend}, kTinyRun, settings);
      EXPECT_EQ(run.outcome.status, 0) << run.outcome.out << run.outcome.err;
    }
  }
}

TEST(Relay, WhatCannotWorkIsRefusedWithTheReason) {
  const auto refusal = [](const Strings& settings) {
    const JsonRun run({"run", "aes-spinlock"}, kTinyRun, settings);
    EXPECT_EQ(run.outcome.status, 2);
    return run.outcome.err;
  };
  EXPECT_THAT(refusal({"workload.relay.in_flight=8"}), HasSubstr("the cycle has 8 slots"));
  EXPECT_THAT(refusal({"system.peer_access=none", "workload.relay.rings=gpu"}),
              HasSubstr("no peer access"));
  EXPECT_THAT(refusal({"workload.sync=events", "workload.relay.omit_fence=consumer"}),
              HasSubstr("set sync to spinlock"));
}

TEST(Relay, NeitherRunAheadNorDiagnosisChangesAResultAndJitterRepeats) {
  const auto result = [](Strings options, const std::string& run_ahead = "1000") {
    options.insert(options.begin(), {"run", "aes-spinlock"});
    Json json = JsonRun(options, kTinyRun,
                        {"workload.relay.rings=host", "system.gpu.l2.remote_size=16KiB",
                         "system.gpu.run_ahead=" + run_ahead})
                    .json;
    json.erase("config");
    return json;
  };
  const Json plain = result({});
  EXPECT_EQ(result({}, "7"), plain);
  EXPECT_EQ(result({"--diagnose"}), plain);
  const Json jittered = result({"--jitter", "1"});
  EXPECT_EQ(result({"--jitter", "1"}, "1"), jittered);
  EXPECT_NE(result({"--jitter", "2"}).at("time_s"), jittered.at("time_s"));
}

TEST(Relay, ATraceThatPolledReplaysOnItsOwnSystemAlone) {
  const Scratch folder;
  const std::string trace = folder.path("trace");
  const JsonRun live({"run", "aes-pipeline", "--record-trace", trace}, kTinyRun,
                     {"workload.sync=spinlock", "workload.relay.sleep=100ns"});
  const Strings system{kTinyRun[0], kTinyRun[1], "system.gpus=4"};
  const Strings replay{"replay", trace, "--system", "rtx4060ti"};
  EXPECT_EQ(JsonRun(replay, system).json.at("time_s"), live.json.at("time_s"));
  EXPECT_THAT(JsonRun(replay, system, {"system.pcie.latency=1us"}).outcome.err,
              HasSubstr("polled"));
  EXPECT_THAT(
      JsonRun({"run", "aes-spinlock", "--record-trace", trace}, kTinyRun, {"workload.sync=signal"})
          .outcome.err,
      HasSubstr("the wait unit compares data"));
}

TEST(SlowExamples, AMissingFenceGivesWrongCiphertextAndTheRightFinding) {
  for (const auto& [example, cause] :
       {std::pair{"missing-consumer-fence", "the L1 of SM"},
        {"missing-producer-fence", "still on its way, through the link from gpu"}}) {
    const JsonRun plain({"run", example}, {});
    EXPECT_EQ(plain.outcome.status, 1);
    EXPECT_THAT(plain.outcome.out, HasSubstr("--diagnose"));
    const JsonRun diagnosed({"run", example, "--diagnose"}, {});
    EXPECT_EQ(diagnosed.outcome.status, 1);
    EXPECT_THAT(diagnosed.findings("stale-read").at(0),
                AllOf(HasSubstr(cause), HasSubstr(" at aes_relay.cu:")));
    EXPECT_EQ(JsonRun({"run", example}, {"workload.relay.omit_fence=none"}).outcome.status, 0);
    // The setting alone does no harm: with coherent memory the same kernels are right.
    EXPECT_EQ(JsonRun({"run", example, "--backend", "functional"}, {}).outcome.status, 0);
  }
}

TEST(Relay, BlocksThatCannotAllBeResidentAreADeadlock) {
  for (const char* sync : {"workload.sync=spinlock", "workload.sync=signal"}) {
    const JsonRun run({"run", "too-many-blocks"}, kTinyRun, {sync, "workload.relay.blocks=6"});
    EXPECT_EQ(run.outcome.status, 3);
    EXPECT_THAT(run.findings("deadlock"), ElementsAre(HasSubstr("cannot start until others end")));
  }
}

}  // namespace
}  // namespace weft::test
