// Graphs and memory pools, against what an H200 answered and what CUDA's documents say.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

class Graphs : public Exec {
 protected:
  const std::string one_ = kH100 + " --set system.gpu.sms=2";
  const std::string two_ = one_ + " --set system.gpus=2";
};

TEST_F(Graphs, CapturesNodesAndMemoryGetTheCardsAnswers) {
  for (const std::string program :
       {"graph-capture", "graph-nodes", "graph-memory", "graph-joins"}) {
    for (const char* backend : {" --backend sim", " --backend functional"}) {
      // CUDA 12 has another answer for a block that no GPU takes.
      const std::string out = exec(one_ + backend, program).out;
      const std::string old = "2048): cudaErrorInvalidConfiguration";
      EXPECT_EQ(out.find(old) == std::string::npos
                    ? out
                    : replaced(out, old, "2048): cudaErrorInvalidValue"),
                on_h200(program))
          << backend;
    }
  }
}

TEST_F(Graphs, AUserObjectsDestructorHasRunWhenItsLastOwnerIsGone) {
  exec(one_, "graph-nodes objects");
  if (result().at("repeatable") == true) {
    EXPECT_LT(result().at("time_s"), 0.01)
        << "the program sleeps 10 ms if it has to wait for the destructor";
  } else {
    EXPECT_THAT(findings_of("unrepeatable"), testing::Contains(testing::HasSubstr("100 ms")));
  }
}

TEST_F(Graphs, ACaptureSpansGpusAndReplays) {
  for (const std::string access : {"nvlink", "none"}) {
    const Strings settings{"system.gpu.sms=2", "system.gpus=2", "system.peer_access=" + access};
    EXPECT_EQ(exec(two_ + " --record-trace trace --set " + settings.back(), "graph-gpus ring").out,
              "== ring\n12341234\n");
    const Outcome replay = weftsim(
        {"replay", folder.path("trace"), "--system", "h100", "--json", folder.path("again")},
        settings);
    ASSERT_EQ(replay.status, 0) << replay.err;
    const Json kernels = result().at("kernels");
    EXPECT_EQ(kernels.back().at("gpu"), 1);
    EXPECT_EQ(Json::parse(folder.read("again")).at("kernels").back().at("name"),
              kernels.back().at("name"));
    EXPECT_EQ(Json::parse(folder.read("again")).at("kernels").back().at("end_s"),
              kernels.back().at("end_s"));
  }
}

TEST_F(Graphs, NodesKeepTheirOrderAndOthersRunBesideThem) {
  for (const char* options : {"", " --jitter 5", " --backend functional"}) {
    EXPECT_EQ(exec(two_ + options, "graph-gpus orders beside").out,
              "== orders\n0 wrong\n== beside\nboth end: 1\n")
        << options;
  }
}

TEST_F(Graphs, WhatIsNotSimulatedIsRefusedByName) {
  const Outcome outcome = exec(one_, "graph-gpus refusals");
  EXPECT_EQ(outcome.out,
            "== refusals\nan edge: cudaErrorNotSupported\n"
            "a launch by kernels: cudaErrorNotSupported\na condition: cudaErrorNotSupported\n"
            "a picture: cudaSuccess\nfreed memory: cudaErrorInvalidValue\n"
            "a destroyed node: cudaErrorInvalidValue\nnothing has run: 0\n");
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("a programmatic edge"), HasSubstr("a graph that kernels launch"),
                    HasSubstr("cudaGraphConditionalHandleCreate")));
  EXPECT_EQ(folder.read("graph.dot"),
            "digraph {\nn2 [label=\"append\"];\nn3 [label=\"append\"];\nn2 -> n3;\n}\n");
}

TEST_F(Graphs, OnlyAPoolsOwnSettingOpensItToPeers) {
  EXPECT_THAT(exec(two_, "graph-gpus open-pool").out, HasSubstr("cudaSuccess\naccess 3: 7\n"));
  const Outcome closed = exec(two_, "graph-gpus closed-pool");
  EXPECT_THAT(closed.out, HasSubstr("cudaErrorIllegalAddress"));
  EXPECT_THAT(closed.err, HasSubstr("call cudaMemPoolSetAccess"));
  EXPECT_THAT(exec(two_ + " --set system.peer_access=none", "graph-gpus open-pool").out,
              HasSubstr("allowing it: cudaErrorInvalidDevice"));
}

}  // namespace
}  // namespace weft::test
