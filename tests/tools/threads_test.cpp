// --threads changes nothing but the cost.
#include <fmt/format.h>

#include "sim/report/json.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class RunThreads : public testing::Test {
 protected:
  /// Runs the command on one thread and on three. Returns the serial share of the latter.
  double expect_same(const Strings& command, const Strings& settings, int status = 0) {
    std::vector<std::string> results;
    Json host;
    for (const char* threads : {"1", "3"}) {
      Strings arguments = command;
      arguments.insert(arguments.end(), {"--threads", threads, "--json", folder.path("result"),
                                         "--timeline", folder.path("timeline")});
      const Outcome outcome = weftsim(arguments, settings);
      EXPECT_EQ(outcome.status, status) << outcome.err;
      Json json = Json::parse(folder.read("result"));
      host = json.at("host");
      json.erase("host");
      results.push_back(json.dump(1) + folder.read("timeline") + outcome.err);
    }
    EXPECT_TRUE(results[0] == results[1]) << testing::PrintToString(settings);
    EXPECT_EQ(host.at("threads"), 3);
    return host.at("serial_share");
  }

  Scratch folder;
};

const Strings kTwoPeers{"system.preset=h100",      "system.gpus=2",       "system.gpu.sms=8",
                        "system.gpu.l2.slices=8",  "workload.size=32KiB", "workload.chunk=16KiB",
                        "system.gpu.l2.size=32KiB"};

TEST_F(RunThreads, OneGpuWhoseDataOutgrowTheL2) {
  EXPECT_LT(expect_same({"run", "field-ops", "--jitter", "5"},
                        {"workload.elements=8000", "system.gpu.l2.size=64KiB"}),
            1)
      << "some work must have been shared";
}

TEST_F(RunThreads, GpusThatCopyToEachOtherOrPoll) {
  for (const char* sync : {"events", "spinlock", "signal"}) {
    Strings settings = kTwoPeers;
    settings.insert(settings.end(),
                    {"workload.mapping=rounds", std::string{"workload.sync="} + sync});
    EXPECT_LT(expect_same({"run", "aes-pipeline"}, settings), 1) << sync;
  }
}

TEST_F(RunThreads, ManyGpusThatGiveTheirMemoryBackBetweenKernels) {
  expect_same({"run", "aes-pipeline"},
              {"system.gpus=12", "system.gpu.sms=2", "system.gpu.l2.size=32KiB",
               "workload.size=24KiB", "workload.sync=serial"});
}

using SlowRunThreads = RunThreads;

TEST_F(SlowRunThreads, ADeadlockOrALimitEndsAtTheSameMoment) {
  expect_same({"run", "too-many-blocks"}, {}, 3);
  expect_same({"run", "field-ops", "--max-time", "52us"}, {"workload.elements=8000"}, 3);
}

TEST_F(RunThreads, AReplayAndADiagnosis) {
  Strings settings = kTwoPeers;
  settings.emplace_back("workload.mapping=data");
  EXPECT_LT(expect_same({"run", "aes-pipeline", "--record-trace", folder.path("trace")}, settings),
            1);
  expect_same({"replay", folder.path("trace"), "--system", "h100"}, {"system.gpus=2"});
  EXPECT_LT(expect_same({"run", "aes-pipeline", "--diagnose"}, settings), 1);
}

TEST_F(SlowRunThreads, TheyFindTheSameStaleReads) {
  for (const char* faulty : {"missing-consumer-fence", "missing-producer-fence"}) {
    expect_same({"run", faulty, "--diagnose"}, {}, 1);
    EXPECT_THAT(folder.read("result"), HasSubstr("stale read at")) << faulty;
  }
}

TEST_F(RunThreads, TheyWriteTheSameTraces) {
  const std::map<std::string, std::string> files{{"trace", "trace"},
                                                 {"kernelslist.g", "kernel-1.traceg"}};
  for (const char* backend : {"sim", "functional"}) {
    for (const auto& [named, written] : files) {
      Strings contents;
      for (const char* threads : {"1", "3"}) {
        weftsim({"run", "field-ops", "--backend", backend, "--threads", threads, "--record-trace",
                 folder.path(named)},
                {"workload.elements=3000", "workload.block=64"});
        contents.push_back(folder.read(written));
      }
      EXPECT_GT(contents[0].size(), 1000U);
      EXPECT_TRUE(contents[0] == contents[1]) << backend << ", " << named;
    }
  }
}

TEST_F(RunThreads, APageKeepsThem) {
  Strings tables;
  for (const char* threads : {"1", "3"}) {
    weftsim({"run", "field-ops", "--threads", threads, "--html", folder.path("page"), "--json",
             folder.path("result")},
            {"workload.elements=8000"});
    const std::string page = folder.read("page");
    tables.push_back(page.substr(page.find("IMAD"), page.rfind("IMAD") - page.find("IMAD")));
  }
  EXPECT_TRUE(tables[0] == tables[1]);
  EXPECT_LT(Json::parse(folder.read("result")).at("host").at("serial_share"), 1);
}

TEST_F(RunThreads, ThereIsOneForEachCoreUnlessTheEnvironmentSaysOtherwise) {
  const auto threads_with = [&](const char* variable) {
    const std::string command = fmt::format(
        "{}={} '{}/weftsim' run field-ops --set workload.elements=8 --json '{}' >/dev/null 2>&1",
        kThreadsVariable, variable, program_directory().string(), folder.path("result"));
    return std::system(command.c_str()) == 0
               ? Json::parse(folder.read("result")).at("host").at("threads").get<unsigned>()
               : 0;
  };
  EXPECT_EQ(threads_with(""), usable_cores());
  EXPECT_EQ(threads_with("3"), 3U);
  EXPECT_EQ(threads_with("many"), 0U);
}

TEST_F(RunThreads, ABadCountIsRefused) {
  for (const char* count : {"0", "257", "-1", "two"}) {
    const Outcome outcome = weftsim({"run", "aes-pipeline", "--threads", count});
    EXPECT_EQ(outcome.status, 2) << count;
    EXPECT_THAT(outcome.err, HasSubstr("--threads"));
  }
}

}  // namespace
}  // namespace weft::test
