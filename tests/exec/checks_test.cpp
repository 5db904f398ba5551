// Faulty programs that pass on a card: they pass here too, with a finding.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

using ::testing::IsEmpty;

class ExecChecks : public Exec, public testing::WithParamInterface<const char*> {
 protected:
  Outcome run(const std::string& program, const std::string& options = kH100) {
    return exec(options + " --backend " + GetParam(), program);
  }

  [[nodiscard]] Strings findings(const std::string& kind) const {
    Strings messages;
    const Json json = result();
    for (const Json& finding : json.at("findings")) {
      if (finding.at("kind") == kind) {
        messages.push_back(finding.at("message"));
      }
    }
    return messages;
  }

  static auto names(const std::string& mark, const char* file = "checks/races.cu") {
    return HasSubstr(line_of(mark + ".", file));
  }
};

INSTANTIATE_TEST_SUITE_P(Backends, ExecChecks, testing::Values("sim", "functional"));

TEST_P(ExecChecks, AStrayReadGoesOnWithAFinding) {
  const Outcome outcome = run("strays device 1000 1024 read");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "cudaSuccess\n");
  EXPECT_THAT(findings("stray-access"),
              ElementsAre(AllOf(HasSubstr("stray read of 4 bytes, 24 bytes past the end of an "
                                          "allocation of 1000 bytes"),
                                HasSubstr("4 such access(es)"), HasSubstr("kernel reach"),
                                names("read", "checks/strays.cu"))));
}

TEST_P(ExecChecks, AStrayWriteOrAtomicAlsoFailsTheRun) {
  for (const auto& [memory, access] : {std::pair{"device", "write"},
                                       {"pinned", "atomic"},
                                       {"managed", "write"},
                                       {"registered", "write"}}) {
    const Outcome outcome = run(fmt::format("strays {} 1000 1000 {}", memory, access));
    EXPECT_EQ(outcome.status, 1) << memory;
    EXPECT_EQ(outcome.out, "cudaSuccess\n") << memory;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("a kernel wrote outside its memory"),
                                   names(access, "checks/strays.cu")));
  }
}

TEST_P(ExecChecks, EveryKindOfMemoryHasItsMargin) {
  for (const auto& [arguments, message] :
       {std::pair{"device 1000 -4", "4 bytes before the start of an allocation of 1000"},
        {"freed 1000 8", "at offset 8 of a freed allocation"},
        {"before-freed 1000 4096", "bytes past the end of an allocation"},
        {"variable 0 1200", "past the end of an allocation"},
        {"managed 1000 2097148", "2096148 bytes past the end"},
        {"shared 100 124", "24 bytes past the end of the block's 100 bytes"},
        {"local 0 64", "past the end of the thread's"},
        {"constant 0 400", "past the end of a constant bank"}}) {
    EXPECT_EQ(run(fmt::format("strays {} read", arguments)).out, "cudaSuccess\n") << arguments;
    EXPECT_THAT(findings("stray-access"), ElementsAre(HasSubstr(message)));
  }
  EXPECT_EQ(run("strays shared 100 128 read").out, "cudaErrorIllegalAddress\n");
}

TEST_P(ExecChecks, OrderedAccessesAreNoRace) {
  for (const auto& [program, system] : {std::pair{"races", kH100}, {"races-sm89", kAda}}) {
    EXPECT_EQ(run(std::string(program) + " ordered", system + " --diagnose").out, "0 wrong\n");
    EXPECT_THAT(findings("race"), IsEmpty());
    EXPECT_THAT(findings("stray-access"), IsEmpty());
  }
}

TEST_P(ExecChecks, ARaceNamesBothLinesAndChangesNothing) {
  const Outcome plain = run("races racy");
  const Json unwatched = result();
  EXPECT_THAT(findings("race"), IsEmpty());
  const Outcome diagnosed = run("races racy", kH100 + " --diagnose");
  EXPECT_EQ(diagnosed.status, 0);
  EXPECT_EQ(diagnosed.out, plain.out);
  EXPECT_EQ(result().at("kernels"), unwatched.at("kernels"));
  EXPECT_THAT(
      findings("race"),
      ElementsAre(AllOf(names("early write"), names("early read")),
                  AllOf(names("warps write"), HasSubstr("a write and a write")),
                  AllOf(names("lanes write"), HasSubstr("64 such")),
                  AllOf(names("write before a barrier"), names("read after another barrier")),
                  AllOf(names("count"), names("read the count")),
                  AllOf(names("copy"), names("read the copy")),
                  AllOf(names("one path"), names("another path"), HasSubstr("__syncwarp")),
                  AllOf(names("read before reuse"), names("reuse"))));
}

TEST_P(ExecChecks, CopiesLandByThemselvesAndThoseOfOneWordAreNoRace) {
  EXPECT_EQ(run("races copies", kH100 + " --diagnose").out, "0 wrong\n");
  EXPECT_THAT(findings("race"), IsEmpty());
}

TEST_P(ExecChecks, WhatTheHostHasWrittenOverIsNoStaleRead) {
  EXPECT_EQ(run("rewrites", kH100 + " --diagnose").out, "3333");
  EXPECT_THAT(findings("stale-read"), IsEmpty());
}

// An H200 printed the same.
TEST_P(ExecChecks, RacesThatAreWideInTimeComeOutAsOnACard) {
  EXPECT_EQ(run("races wide").out, "0 wrong\n");
}

}  // namespace
}  // namespace weft::test
