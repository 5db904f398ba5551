// `weftsim exec`, end to end, on the CUDA programs of tests/programs.
#include <sstream>

#include "sim/core/text.h"
#include "sim/core/value_text.h"
#include "tests/exec/exec_fixture.h"
#include "tools/cuda/launcher/toolkit.h"

namespace weft::test {
namespace {

TEST_F(Exec, CallsGetTheAnswersThatACardGave) {
  const Outcome outcome = exec(kH100, "statuses");
  std::string expected = on_h100("statuses");
  // Built with CUDA 12, it got another answer for shapes that no GPU takes.
  const auto image = read_bytes(program_directory() / "programs" / "statuses");
  if (std::string_view{reinterpret_cast<const char*>(image.data()), image.size()}.find(
          "libcudart.so.12") != std::string_view::npos) {
    for (const char* shape : {"0, 1", "1, 1025", "1, dim3(1, 1, 65)", "dim3(1, 65536), 1"}) {
      expected = replaced(expected, fmt::format("<<<{}>>>(device): cudaErrorInvalidValue", shape),
                          fmt::format("<<<{}>>>(device): cudaErrorInvalidConfiguration", shape));
    }
  }
  EXPECT_EQ(outcome.out, expected);
  EXPECT_EQ(outcome.status, 1) << "its last kernel faults";
}

TEST_F(Exec, StreamsAndMemoryOfEveryKindBehaveAsOnACard) {
  for (const char* options :
       {"", " --backend functional", " --jitter 3", " --threads 3 --sample"}) {
    const Outcome outcome = exec(kH100 + options, "ordering");
    EXPECT_EQ(outcome.out, on_h100("ordering")) << options;
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(result().at("repeatable"), false) << "its host spins";
  }
}

TEST_F(Exec, APluginReachesTheProgramsProcess) {
  const std::string options =
      fmt::format("{} --plugin '{}/tests/unruly.so'", kH100, program_directory().string());
  const Outcome outcome = exec(options + " --set system.gpu.sm.scheduler=unruly", "ordering");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the warp scheduler policy picked"));
}

TEST_F(Exec, PtxIsCompiledForTheGpuAndDefaultStreamsMayBePerThread) {
  EXPECT_EQ(exec(kAda, "ordering-ptx").out, on_h100("ordering"));
}

TEST_F(Exec, OneThreadThatWaitsInCallsRepeatsExactlyAndReplays) {
  ASSERT_EQ(exec(kH100, "ordering without-flags").status, 0);
  Json first = result();
  ASSERT_EQ(exec(kH100 + " --threads 3", "ordering without-flags").status, 0);
  Json second = result();
  EXPECT_EQ(first.at("repeatable"), true);
  EXPECT_EQ(first.at("kernels").at(0).at("name"), "append");
  EXPECT_GT(first.at("counters").at("host.managed.faults"), 0);
  first.erase("host");
  second.erase("host");
  EXPECT_EQ(first, second);

  ASSERT_EQ(
      exec(kH100 + " --set system.gpus=3 --record-trace trace", "several_gpus threads").status, 0);
  const Outcome replay =
      weftsim({"replay", folder.path("trace"), "--system", "h100", "--json", folder.path("again")},
              {"system.gpus=3"});
  ASSERT_EQ(replay.status, 0) << replay.err;
  EXPECT_EQ(Json::parse(folder.read("again")).at("warp_instructions"),
            result().at("warp_instructions"));
}

TEST_F(Exec, GpusReachEachOtherOnlyWhereTheSystemLetsThem) {
  EXPECT_EQ(exec(kH100 + " --set system.gpus=4", "several_gpus ring").out,
            "copied: 6\npeer access: cudaSuccess\nread: 106\n");
  const Outcome geforce = exec(kAda + " --set system.gpus=4", "several_gpus ring");
  EXPECT_THAT(geforce.out,
              AllOf(HasSubstr("copied: 6\npeer access: cudaErrorPeerAccessUnsupported"),
                    HasSubstr("cudaErrorIllegalAddress")));
  EXPECT_THAT(geforce.err, HasSubstr("this system has no peer access"));
}

TEST_F(Exec, EachThreadDrivesItsOwnGpu) {
  for (const char* backend : {"sim", "functional"}) {
    EXPECT_EQ(exec(kH100 + " --set system.gpus=4 --backend " + backend, "several_gpus threads").out,
              "100 101 102 103 ");
    EXPECT_EQ(result().at("repeatable"), false);
    EXPECT_EQ(result().at("kernels").size(), 40U);
  }
}

TEST_F(Exec, EventsAndClocksGiveSimulatedTime) {
  std::istringstream printed(
      exec(kH100 +
               " --set system.gpus=2 --set system.nvlink.rate=50GB/s --set system.gpu.clock=1GHz",
           "several_gpus times")
          .out);
  double rate = 0;
  double microseconds = 0;
  printed >> rate >> microseconds;
  EXPECT_THAT(rate, AllOf(testing::Gt(40), testing::Lt(50)));
  EXPECT_NEAR(microseconds, 1000, 10);
}

TEST_F(Exec, FaultsDeadlocksAndStaleReadsNameTheirSourceLines) {
  const Outcome bounds = exec(kAda, "failures bounds");
  EXPECT_EQ(bounds.status, 1);
  EXPECT_EQ(bounds.out, "before\nafter: cudaErrorIllegalAddress\n");
  EXPECT_THAT(bounds.err, AllOf(HasSubstr("kernel store<2>"), HasSubstr(line_of("out of bounds"))));

  const Outcome assertion = exec(kAda, "failures assert");
  EXPECT_EQ(assertion.out, "before\nafter: cudaErrorAssert\n");
  EXPECT_THAT(assertion.err,
              testing::StartsWith("failures.cu:17: void insist(): block: [0,0,0], thread: [1,0,0] "
                                  "Assertion `threadIdx.x != 1` failed.\n"));
  for (const char* backend : {"sim", "functional"}) {
    const Outcome deadlock = exec(kAda + " --backend " + backend, "failures deadlock");
    EXPECT_EQ(deadlock.status, 3);
    EXPECT_THAT(deadlock.err, AllOf(HasSubstr("deadlock"), HasSubstr(line_of("deadlock"))));
  }
  EXPECT_THAT(exec(kAda + " --diagnose", "failures stale").err, HasSubstr(line_of("stale read")));
  EXPECT_EQ(result().at("findings").at(0).at("kind"), "stale-read");
}

TEST_F(Exec, WhatIsUnsupportedFailsByNameAndOnlyWhenUsed) {
  const Outcome unused = exec(kAda, "failures nothing");
  EXPECT_EQ(unused.status, 0);
  EXPECT_EQ(unused.out, "before\nafter: cudaSuccess\n");

  const Outcome kernel = exec(kAda, "failures kernel");
  EXPECT_EQ(kernel.status, 2);
  EXPECT_THAT(kernel.err, AllOf(HasSubstr("kernel count_event"), HasSubstr("PMTRIG")));

  const Outcome call = exec(kAda, "failures call");
  EXPECT_THAT(call.out, HasSubstr("cudaErrorNotSupported"));
  EXPECT_THAT(call.err, HasSubstr("cudaDestroyExternalMemory is not supported"));
}

TEST_F(Exec, HoweverAProgramEndsItLeavesItsStatusAndTheResultsSoFar) {
  for (const auto& [way, status] : {std::pair{"status", 7},
                                    {"crash", 139},
                                    {"interrupt", 130},
                                    {"endless", 3},
                                    {"unfinished", 0}}) {
    const std::string limit = std::string{way} == "endless" ? " --max-time 1ms" : "";
    const Outcome outcome = exec(kAda + limit, std::string{"failures "} + way);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(outcome.out, "before\n");
    EXPECT_EQ(result().at("exit_status"), status);
    EXPECT_EQ(result().at("kernels").at(0).at("name"), "store<1>") << way;
  }
  EXPECT_THAT(folder.read("err"), HasSubstr("without waiting for all its work"));
  const Outcome killed = exec(kAda, "failures kill");
  EXPECT_EQ(killed.status, 137);
  EXPECT_THAT(killed.err, HasSubstr("its last calls may be missing"));
}

TEST_F(Exec, AProgramThatCannotRunIsRefusedWithTheRemedy) {
  for (const auto& [program, remedy] :
       {std::pair{"static ring", "add -cudart shared"},
        {"failures nothing", "only sm_86; compile with -arch=sm_90"}}) {
    const Outcome outcome = exec(kH100, program);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(remedy));
    EXPECT_THAT(folder.names(), Not(testing::Contains("result")));
  }
}

TEST_F(Exec, DisassemblyIsCachedAndAToolThatFailsIsNamed) {
  const std::string own_cache = "WEFTSIM_CACHE=cache ";
  folder.write("tools/nvdisasm", "#!/bin/sh\necho broken >&2; exit 1\n");
  std::filesystem::permissions(folder.path("tools/nvdisasm"), std::filesystem::perms::owner_all);
  const std::string broken_tool = own_cache + "PATH=\"tools:$PATH\"";
  const Outcome uncached = exec(kAda, "failures nothing", broken_tool);
  EXPECT_EQ(uncached.status, 2);
  EXPECT_THAT(uncached.err, HasSubstr("nvdisasm failed: broken"));
  EXPECT_EQ(exec(kAda, "failures nothing", own_cache).status, 0);
  EXPECT_EQ(exec(kAda, "failures nothing", broken_tool).status, 0);

  for (const auto& file : std::filesystem::directory_iterator(folder.path("cache/code-2"))) {
    std::filesystem::resize_file(file, 100);
  }
  EXPECT_EQ(exec(kAda, "failures nothing", own_cache).status, 0) << "a damaged entry is made anew";
}

TEST_F(Exec, ADisassemblerThatRunsAwayOnInlinedCallsIsStoppedAndDoesWithoutThem) {
  folder.write("tools/nvdisasm",
               fmt::format("#!/bin/sh\n"
                           "if [ \"$2\" = -gi ]; then ulimit -v > '{}'; exit 1; fi\n"
                           "exec '{}' \"$@\"\n",
                           folder.path("limit"), cuda::launcher::find_tool("nvdisasm").string()));
  std::filesystem::permissions(folder.path("tools/nvdisasm"), std::filesystem::perms::owner_all);
  EXPECT_EQ(exec(kAda, "failures nothing", "WEFTSIM_CACHE=cache PATH=\"tools:$PATH\"").status, 0);
  EXPECT_LT(1_KiB * parse<std::uint64_t>(trim(read_text(folder.path("limit"), 1_KiB))), 1_GiB);
}

TEST_F(Exec, AScriptMayStartTheProgramElsewhere) {
  folder.write("system.yaml", "preset: rtx4060ti\ngpus: 2\n");
  const Outcome outcome =
      exec("--system system.yaml",
           fmt::format("sh -c 'cd / && \"$0\" threads' '{}/programs/several_gpus'",
                       program_directory().string()));
  EXPECT_EQ(outcome.out, "100 101 ") << outcome.err;
}

}  // namespace
}  // namespace weft::test
