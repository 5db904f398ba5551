// Bulk tensor copies, clusters and kernels that start early, against what an H100 or H200 printed.
#include "sim/core/text.h"
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

const Strings kBothBackends{" --backend sim", " --backend functional"};

class Hopper : public Exec {
 protected:
  /// Kernels and their ends, which a trace of the last run must give again.
  void expect_the_same_replay() {
    const Outcome replay = weftsim(
        {"replay", folder.path("trace"), "--system", "h100", "--json", folder.path("again")},
        {"system.gpu.sms=8"});
    ASSERT_EQ(replay.status, 0) << replay.err;
    EXPECT_EQ(ends_in(Json::parse(folder.read("again"))), ends_in(result()));
  }

  static std::vector<double> ends_in(const Json& results) {
    std::vector<double> ends;
    for (const Json& kernel : results.at("kernels")) {
      ends.push_back(kernel.at("end_s"));
    }
    return ends;
  }

  const std::string small_ = kH100 + " --set system.gpu.sms=8";
};

TEST_F(Hopper, MapsHaveTheCardsBytesAndErrors) {
  const Outcome outcome = exec(small_, "tensor_maps encode 400");
  EXPECT_EQ(outcome.out, on_h200("tensor_maps-encode"));
  EXPECT_THAT(outcome.err, HasSubstr("cuTensorMapEncodeTiled failed: a box must have 1 to 256"));
}

TEST_F(Hopper, AProgramMayLinkTheDriverForItsMaps) {
  const Outcome outcome = exec(small_, "linked-driver");
  EXPECT_EQ(outcome.out, "CUDA_SUCCESS\nCUDA_ERROR_INVALID_VALUE\n");
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("a multiple of 16 bytes"), Not(HasSubstr("not supported"))));
}

TEST_F(Hopper, RandomTilesGiveTheCardsBytes) {
  for (const std::string& backend : kBothBackends) {
    for (const std::string kind : {"load", "store", "reduce"}) {
      EXPECT_EQ(exec(small_ + backend, "tensor_maps " + kind + " 130").out,
                on_h200("tensor_maps-" + kind))
          << kind << backend;
    }
    EXPECT_EQ(exec(small_ + backend, "tensor_maps elsewhere 1").out,
              on_h200("tensor_maps-elsewhere"));
  }
}

TEST_F(Hopper, ForbiddenTilesEndAsOnTheCard) {
  const std::string recorded = on_h200("tensor_maps-odd");
  for (const std::string_view line : split(trim(recorded), '\n')) {
    const std::string number{line.substr(0, line.find(':'))};
    EXPECT_EQ(number + ": " + exec(small_, "tensor_maps odd " + number).out,
              std::string(line) + "\n");
  }
  EXPECT_THAT(exec(small_, "tensor_maps odd 0").err, HasSubstr("a multiple of 16 bytes"));
}

TEST_F(Hopper, LaunchesAndOccupancyGetTheCardsAnswers) {
  const std::string options = kH100 + " --backend functional";
  EXPECT_EQ(exec(options, "clusters occupancy places").out,
            on_h200("clusters-occupancy") + on_h200("clusters-places"));
  const Outcome outcome = exec(options, "clusters launches");
  EXPECT_EQ(outcome.out, on_h200("clusters-launches"));
  EXPECT_THAT(outcome.err, HasSubstr("they do not divide its grid"));
}

TEST_F(Hopper, BlocksShareTheirMemoryAsOnTheCard) {
  for (const std::string options : {"", " --backend functional", " --jitter 3",
                                    " --set system.gpus=2 --set system.unified=true"}) {
    const Outcome outcome = exec(small_ + options, "clusters shared early");
    EXPECT_EQ(outcome.out, on_h100("clusters-shared") + on_h200("clusters-early")) << options;
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

TEST_F(Hopper, TimesDependNeitherOnThreadsNorOnWindows) {
  ASSERT_EQ(exec(small_, "clusters shared early").status, 0);
  const std::vector<double> ends = ends_in(result());
  EXPECT_GT(result().at("counters").at("gpu0.cluster.sent_bytes"), 0);
  for (const std::string options : {" --threads 3", " --set system.gpu.run_ahead=7"}) {
    exec(small_ + options, "clusters shared early");
    EXPECT_EQ(ends_in(result()), ends) << options;
  }
}

TEST_F(Hopper, DiagnosisFindsNoRaceAndRegionsKeepTheResults) {
  const Outcome diagnosed = exec(small_ + " --diagnose", "clusters shared early");
  EXPECT_THAT(diagnosed.err, Not(HasSubstr("race at")));
  for (const Outcome& outcome :
       {diagnosed, exec(small_ + " --region launch:10-20", "clusters shared early")}) {
    EXPECT_EQ(outcome.out, on_h100("clusters-shared") + on_h200("clusters-early")) << outcome.err;
  }
}

TEST_F(Hopper, TracesReplayInTheSameTime) {
  for (const char* program :
       {"clusters shared early", "tensor_maps load 26", "tensor_maps reduce 32"}) {
    std::filesystem::remove(folder.path("trace"));
    ASSERT_EQ(exec(small_ + " --record-trace trace", program).status, 0);
    expect_the_same_replay();
  }
}

TEST_F(Hopper, ARecordingKeepsTheThreadsAndItsBytes) {
  for (const std::string& backend : kBothBackends) {
    Strings traces;
    for (const char* threads : {" --threads 1", " --threads 3"}) {
      // This fills freed memory, so that a use of it at the program's end shows.
      const Outcome outcome = exec(small_ + backend + threads + " --record-trace trace",
                                   "clusters shared early", "MALLOC_PERTURB_=165");
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      traces.push_back(folder.read("trace"));
    }
    EXPECT_TRUE(traces[0] == traces[1]) << backend;
  }
}

TEST_F(Hopper, ClustersAreRefusedInAccelSimsFormat) {
  for (const std::string& backend : kBothBackends) {
    const Outcome outcome =
        exec(small_ + backend + " --record-trace kernelslist.g", "clusters shared");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("have nothing for clusters"));
  }
}

TEST_F(Hopper, StrayAccessesToOtherBlocksAreFaultsOrFindings) {
  for (const std::string& backend : kBothBackends) {
    const Outcome absent = exec(small_ + backend, "clusters absent");
    EXPECT_EQ(absent.out, "cudaErrorLaunchFailure\n");
    EXPECT_THAT(absent.err, HasSubstr("in block 2 of a cluster of 2"));
    EXPECT_EQ(exec(small_ + backend, "clusters beyond").out, "cudaErrorLaunchFailure\n");
    EXPECT_THAT(exec(small_ + backend, "clusters ended").err,
                HasSubstr("a block of its cluster that has ended"));
  }
}

TEST_F(Hopper, OnlyAKernelThatAsksStartsEarly) {
  EXPECT_EQ(exec(small_, "clusters overlap").out, "0 0\n0 0\n1 1\n");
  EXPECT_EQ(exec(small_, "clusters root").out, "0\n");
}

TEST_F(Hopper, AClusterThatNoGroupHoldsNamesTheSetting) {
  EXPECT_THAT(exec(kH100 + " --set system.gpu.sms=2", "clusters shared").err,
              HasSubstr("system.gpu.clusters.groups"));
}

}  // namespace
}  // namespace weft::test
