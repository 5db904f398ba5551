// `weftsim run` and `replay`, end to end.
#include "sim/core/value_text.h"
#include "sim/report/json.h"
#include "tests/support/test_machine.h"
#include "tools/cli/cli.h"

namespace weft::test {
namespace {

const Strings kSmallAes{"workload.size=48KiB", "workload.chunk=16KiB", "system.gpu.sms=3",
                        "system.gpu.l2.size=32KiB"};

class Run : public testing::Test {
 protected:
  /// The JSON result, without the part that may differ between runs.
  Json result_of(Strings arguments, Strings settings, const Strings& more = {}) {
    arguments.insert(arguments.end(), {"--json", folder.path("result.json")});
    settings.insert(settings.end(), more.begin(), more.end());
    const Outcome outcome = weftsim(arguments, settings);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    Json json = Json::parse(folder.read("result.json"));
    json.erase("host");
    return json;
  }

  Outcome run_with_edited_kernel(std::string_view old_text, std::string_view new_text) {
    const Path listing = data_directory() / "workloads" / "listings" / "aes.sm_89.sass";
    folder.write("code/aes.sm_89.sass", replaced(read_text(listing, 1_MiB), old_text, new_text));
    Strings settings = kSmallAes;
    settings.push_back("workload.output=" + folder.path("ciphertext"));
    return weftsim({"run", "aes-pipeline", "--listings", folder.path("code")}, settings);
  }

  Scratch folder;
};

TEST_F(Run, TheJsonHasTheDocumentedKeys) {
  ASSERT_EQ(weftsim({"run", "aes-pipeline", "--json", folder.path("r")}, kSmallAes).status, 0);
  const Json json = Json::parse(folder.read("r"));
  EXPECT_EQ(json.at("schema"), 1);
  EXPECT_EQ(json.at("verified"), true);
  EXPECT_EQ(json.at("config").at("system").at("gpu").at("l2").at("size"), "32 KiB");
  EXPECT_EQ(json.at("kernels").size(), 3U * 40);
  EXPECT_EQ(json.at("copies").size(), 3U * 41);
  EXPECT_EQ(json.at("links").size(), 8U);
  EXPECT_EQ(json.at("findings").at(0).at("kind"), "bottleneck");
  EXPECT_GT(json.at("host").at("peak_rss_bytes"), 0);
  std::uint64_t instructions = 0;
  for (const Json& kernel : json.at("kernels")) {
    EXPECT_LT(kernel.at("start_s"), kernel.at("end_s"));
    EXPECT_LT(kernel.at("end_s"), json.at("time_s"));
    EXPECT_EQ(kernel.at("gpu") == 1, kernel.at("name") == "aes_shift_rows");
    instructions += kernel.at("warp_instructions").get<std::uint64_t>();
  }
  EXPECT_EQ(json.at("warp_instructions"), instructions);
  EXPECT_EQ(result_of({"run", "aes-pipeline", "--backend", "functional"}, kSmallAes)
                .at("warp_instructions"),
            instructions);
}

TEST_F(Run, TheResolvedConfigRunsAgainToTheSameResult) {
  const Json first = result_of({"run", "aes-pipeline"}, kSmallAes);
  EXPECT_EQ(result_of({"run", folder.write("again.yaml", first.at("config").dump())}, {}), first);
}

using SlowRun = Run;

TEST_F(SlowRun, NoRunAheadWindowChangesAnyResult) {
  const Strings field{"workload.elements=3000",
                      "system.gpus=2",
                      "system.gpu.sms=3",
                      "system.gpu.sm.blocks=2",
                      "system.gpu.l2.size=32KiB",
                      "system.gpu.l1.requests=8",
                      "system.gpu.l2.dram_accesses=2"};
  const Strings one_gpu{"workload.size=48KiB", "workload.chunk=16KiB", "system.preset=h100",
                        "system.gpus=1",       "system.gpu.sms=1",     "system.host.launch_call=0"};
  for (const auto& [experiment, settings] :
       {std::pair{"aes-pipeline", kSmallAes}, {"aes-pipeline", one_gpu}, {"field-ops", field}}) {
    const auto with_window = [&, experiment = experiment,
                              settings = settings](const std::string& cycles) {
      Json json = result_of({"run", experiment, "--timeline", folder.path("t")}, settings,
                            {"system.gpu.run_ahead=" + cycles});
      json.erase("config");
      return json.dump() + folder.read("t");
    };
    const std::string widest = with_window("1000");
    EXPECT_TRUE(with_window("1") == widest) << experiment;
    EXPECT_TRUE(with_window("37") == widest) << experiment;
  }
}

TEST_F(Run, AReplayGivesTheLiveTimesAndNoVerdict) {
  for (const std::string backend : {"sim", "functional"}) {
    Strings settings = kSmallAes;
    settings.emplace_back("workload.host_memory=pageable");
    Json live = result_of({"run", "aes-pipeline"}, settings);
    result_of({"run", "aes-pipeline", "--backend", backend, "--record-trace", folder.path("t")},
              settings);
    Json replayed = result_of({"replay", folder.path("t"), "--system", "rtx4060ti"},
                              {"system.gpus=4", "system.gpu.sms=3", "system.gpu.l2.size=32KiB"});
    for (Json* result : {&live, &replayed}) {
      for (Json& kernel : result->at("kernels")) {
        kernel.erase("energy_j");  // It depends on data, which a trace lacks.
      }
    }
    for (const char* key : {"time_s", "kernels", "copies", "links", "counters"}) {
      EXPECT_EQ(replayed.at(key), live.at(key)) << key;
    }
    EXPECT_TRUE(replayed.at("verified").is_null());
  }
  EXPECT_EQ(weftsim({"replay", folder.path("t"), "--system", "h100"}, {"system.gpus=4"}).status, 0);
  EXPECT_THAT(weftsim({"replay", folder.path("t"), "--system", "h100"}).err,
              HasSubstr("--set system.gpus=4"));
}

TEST_F(Run, TheTimelineHasATrackForEachQueueEngineAndLink) {
  result_of({"run", "aes-pipeline", "--timeline", folder.path("t")}, kSmallAes);
  const Json timeline = Json::parse(folder.read("t"));
  Strings tracks;
  std::map<int, double> track_ends;
  for (const Json& event : timeline.at("traceEvents")) {
    if (event.at("name") == "thread_name") {
      tracks.push_back(event.at("args").at("name"));
    } else if (event.at("ph") == "X") {
      track_ends[event.at("tid")] += event.at("dur").get<double>();
    }
  }
  EXPECT_THAT(tracks, testing::IsSupersetOf({"queue 0", "queue 3", "copy engine 0", "copy engine 1",
                                             "gpu2 > host", "host > gpu3", "API calls"}));
  EXPECT_EQ(track_ends.size(), tracks.size());
}

TEST_F(Run, ACorruptedKernelFailsTheCheckAndWritesNoOutput) {
  const Outcome outcome = run_with_edited_kernel(", 0x1b, ", ", 0x1d, ");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("WRONG"), HasSubstr("but OpenSSL gives")));
  EXPECT_THAT(folder.names(), ElementsAre("code"));
}

TEST_F(Run, AStrayWriteFailsTheRun) {
  const Outcome outcome = run_with_edited_kernel(".64], R", ".64+0x4000], R");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("WRONG: a kernel wrote outside its memory"),
                                 HasSubstr("kernel aes_add_round_key, instruction 0x")));
}

TEST_F(Run, AKernelThatOverrunsIsAFault) {
  const Outcome outcome = run_with_edited_kernel(".64], R", ".64+0x400000], R");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("kernel aes_add_round_key, instruction 0x"),
                                 HasSubstr("thread ("), HasSubstr("at address 0x")));
}

TEST_F(Run, AStoppedRunGivesItsResultsSoFarButNoOutputOrTrace) {
  Strings settings = kSmallAes;
  settings.push_back("workload.output=" + folder.write("output", "kept"));
  const Strings arguments{"run",
                          "aes-pipeline",
                          "--json",
                          folder.path("json"),
                          "--record-trace",
                          folder.path("trace"),
                          "--max-time",
                          "100us"};
  const Outcome outcome = weftsim(arguments, settings);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("Stopped"), HasSubstr("not checked: the run did not end")));
  const Json json = Json::parse(folder.read("json"));
  EXPECT_NEAR(json.at("time_s"), 100e-6, 5e-6);
  EXPECT_GT(json.at("warp_instructions"), 0);
  EXPECT_EQ(json.at("verified"), nullptr);
  EXPECT_EQ(json.at("work").at("per_s"), nullptr);
  EXPECT_EQ(json.at("findings").at(0).at("kind"), "stopped");

  cli::request_stop();
  EXPECT_THAT(weftsim(arguments, settings).err, HasSubstr("interrupted"));
  EXPECT_THAT(folder.read("json"), HasSubstr("interrupted"));
  EXPECT_THAT(folder.names(), ElementsAre("json", "output"));
  EXPECT_EQ(folder.read("output"), "kept");
}

TEST_F(Run, AStoppedReplayListsTheKernelThatWasRunning) {
  const Json whole = result_of({"run", "field-ops", "--record-trace", folder.path("trace")},
                               {"workload.elements=4000"});
  const Json& kernel = whole.at("kernels").at(0);
  const double middle = (kernel.at("start_s").get<double>() + kernel.at("end_s").get<double>()) / 2;
  EXPECT_EQ(weftsim({"replay", folder.path("trace"), "--system", "rtx4060ti", "--max-time",
                     exact(from_seconds(middle)), "--json", folder.path("json")})
                .status,
            3);
  const Json stopped = Json::parse(folder.read("json")).at("kernels").at(0);
  EXPECT_EQ(stopped.at("unfinished"), true);
  EXPECT_EQ(stopped.at("start_s"), kernel.at("start_s"));
  EXPECT_NEAR(stopped.at("end_s"), middle, 1e-7);
}

TEST_F(Run, ASampledRunSaysSoAndIsVerified) {
  const Strings settings{"workload.elements=40000",  "workload.op=add",
                         "workload.layout=soa",      "system.gpu.sms=1",
                         "system.gpu.l2.size=64KiB", "system.gpu.dram.bandwidth=20GB/s"};
  const Json json = result_of({"run", "field-ops", "--sample"}, settings);
  EXPECT_EQ(json.at("verified"), true);
  EXPECT_GT(json.at("sampled").at("extrapolated_s"), 0);
  EXPECT_THAT(json.at("sampled").at("extrapolated_keys"), testing::Contains("time_s"));
  EXPECT_GT(json.at("kernels").at(0).at("sampled").at("untimed_blocks"), 0);
  EXPECT_EQ(result_of({"run", "field-ops", "--sample", "--threads", "2"}, settings), json);
  EXPECT_THAT(weftsim({"run", "field-ops", "--sample"}, settings).out, HasSubstr("with sampling"));

  const Json small = result_of({"run", "field-ops", "--sample"}, {"workload.elements=100"});
  EXPECT_EQ(small.at("sampled"), nullptr);
  EXPECT_EQ(small.at("findings").back().at("kind"), "not-sampled");
  EXPECT_EQ(weftsim({"run", "field-ops", "--sample", "--diagnose"}).status, 2);
  EXPECT_EQ(weftsim({"run", "field-ops", "--sample", "--backend", "functional"}).status, 2);
}

TEST_F(SlowRun, EventsTakeUnderHalfTheTimeOfSerial) {
  const auto time_with = [&](const std::string& sync) {
    return result_of({"run", "aes-pipeline"},
                     {"workload.size=4MiB", "workload.chunk=512KiB", "workload.sync=" + sync})
        .at("time_s")
        .get<double>();
  };
  EXPECT_LT(time_with("events"), time_with("serial") / 2);
}

}  // namespace
}  // namespace weft::test
