// What NCCL tells its profiler reaches the reports.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

class NcclProfiler : public Exec {
 protected:
  Strings rows(const std::string& mode, const std::string& options = "") {
    const Outcome outcome = exec(kAda + " --set system.gpus=2 " + options, "profiled " + mode);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    // Bits 3 to 7 would have NCCL add work for its proxy and its kernels.
    EXPECT_EQ(outcome.out, "mask 0xf07\n");
    Strings found;
    for (const Json all = result().at("collectives"); const Json& row : all) {
      found.push_back(Json{row.at("operation"), row.at("algorithm"), row.at("protocol"),
                           row.at("bytes"), row.at("ranks"), row.at("count")}
                          .dump());
    }
    return found;
  }
};

TEST_F(NcclProfiler, NamesTheKernelsOfCallsOnBothBackends) {
  for (const std::string backend : {"sim", "functional"}) {
    EXPECT_THAT(rows("calls", "--backend " + backend),
                ElementsAre(R"(["all-reduce","ring","LL",4000,2,2])",
                            R"(["all-to-all","point-to-point",null,400,2,1])"));
  }
}

TEST_F(NcclProfiler, CountsEachLaunchOfAGraphWheneverItsTasksAreTold) {
  for (const std::string mode : {"graph", "proxy"}) {
    EXPECT_THAT(rows(mode), ElementsAre(R"(["all-reduce","tree","LL",4000,2,3])",
                                        R"(["reduce-scatter","ring","LL",8000,2,3])"));
    const Json both = result().at("collectives");
    EXPECT_GT(both.at(1).at("time_s"), 5 * both.at(0).at("time_s").get<double>()) << mode;
  }
}

TEST_F(NcclProfiler, GivesWayToTheUsersOwn) {
  EXPECT_EQ(exec(kAda, "profiled calls", "NCCL_PROFILER_PLUGIN=mine").out, "no profiler in mine\n");
}

}  // namespace
}  // namespace weft::test
