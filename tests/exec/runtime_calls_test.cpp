// The rules of CUDA's calls, against what an H200 answered and what CUDA's documents say.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

class RuntimeCalls : public Exec {
 protected:
  /// In a replay of the last run's trace, the last kernel must end at the same time.
  void expect_same_replay(const std::vector<std::string>& settings = {}) {
    const Outcome replay = weftsim(
        {"replay", folder.path("trace"), "--system", "h100", "--json", folder.path("again")},
        settings);
    ASSERT_EQ(replay.status, 0) << replay.err;
    EXPECT_EQ(Json::parse(folder.read("again")).at("kernels").back().at("end_s"),
              result().at("kernels").back().at("end_s"));
  }

  static std::string program_path(const std::string& name) {
    return program_directory() / "programs" / name;
  }

  const std::string small_ = kH100 + " --set system.gpu.sms=2";
};

TEST_F(RuntimeCalls, WaitOrReturnAsOnACard) {
  for (const char* backend : {" --backend sim", " --backend functional"}) {
    EXPECT_EQ(exec(small_ + backend, "waiting copies 150").out, on_h200("waiting-copies"));
    EXPECT_EQ(exec(small_ + backend, "waiting others 150").out, on_h200("waiting-others"));
  }
}

TEST_F(RuntimeCalls, AMemsetOfPinnedMemoryReplays) {
  ASSERT_EQ(exec(small_ + " --record-trace trace", "waiting copies 150").status, 0);
  expect_same_replay({"system.gpu.sms=2"});
}

TEST_F(RuntimeCalls, FreedMemoryIsUsedAgainWhereStreamsAndEventsOrderIt) {
  EXPECT_EQ(exec(small_, "waiting reuse 150").out, on_h200("waiting-reuse"));
  const Outcome tight = exec(small_ + " --set system.gpu.dram.size=32MiB", "situations pool");
  EXPECT_EQ(tight.status, 0) << tight.out;
}

TEST_F(RuntimeCalls, CarveOutsAndBarriersLimitBothPromisedAndResidentBlocks) {
  std::string expected = on_h200("answers-occupancy");
  // With the smallest carve-outs, the card sometimes gave a launch more than it had promised.
  for (const auto& [card, model] : {std::pair{" 8/16 ", " 8/8 "},
                                    {" 32/16 ", " 32/8 "},
                                    {" 4/8 ", " 4/4 "},
                                    {" 1/3 ", " 1/1 "}}) {
    while (expected.find(card) != std::string::npos) {
      expected = replaced(expected, card, model);
    }
  }
  EXPECT_EQ(exec(small_ + " --record-trace trace", "answers occupancy").out, expected);
  expect_same_replay({"system.gpu.sms=2"});
}

TEST_F(RuntimeCalls, ACarveOutIsTakenFromTheL1) {
  const auto fetched_with = [&](const std::string& percent) {
    exec(small_, "situations carveout " + percent);
    return result().at("counters").at("gpu0.l1.fetched_sectors").get<int>();
  };
  constexpr int kSectors = 2048;
  EXPECT_EQ(fetched_with("0"), kSectors);
  EXPECT_EQ(fetched_with("100"), 2 * kSectors);
}

TEST_F(RuntimeCalls, UnusualArgumentsGetTheCardsAnswers) {
  EXPECT_EQ(exec(small_, "answers kernels devices memory reset").out, on_h200("answers-arguments"));
}

TEST_F(RuntimeCalls, AdviceAndQuestionsAboutRangesGetTheCardsAnswers) {
  for (const char* options : {" --backend functional", " --record-trace trace"}) {
    EXPECT_EQ(exec(small_ + options, "advice").out,
              read_text(WEFT_SOURCE_DIR "/tests/programs/on_h100/advice.txt", 1_MiB));
  }
  const Outcome replay =
      weftsim({"replay", folder.path("trace"), "--system", "h100", "--json", folder.path("again")});
  EXPECT_EQ(Json::parse(folder.read("again")).at("pages"), result().at("pages")) << replay.err;
}

TEST_F(RuntimeCalls, ABlockingPeerCopyIsSerialisedWithAllStreamsOfItsGpus) {
  const std::string three = small_ + " --set system.gpus=3";
  for (const char* backend : {" --backend sim", " --backend functional"}) {
    EXPECT_EQ(exec(three + backend, "situations peers plain").out, "42 42\n");
    EXPECT_EQ(exec(three + backend, "situations peers 3D").out, "42 42\n");
  }
  EXPECT_EQ(exec(three, "situations peers async").out, "7 0\n");
}

TEST_F(RuntimeCalls, LaunchesBlockOnlyIfTheVariableIsOne) {
  EXPECT_EQ(exec(small_, "situations blocking", "CUDA_LAUNCH_BLOCKING=1").out,
            "1 cudaErrorIllegalAddress\n");
  EXPECT_THAT(findings_of("failed-launch"), testing::IsEmpty()) << "the kernel did run";
  EXPECT_EQ(exec(small_, "situations blocking", "CUDA_LAUNCH_BLOCKING=0").out, "0 cudaSuccess\n");
}

TEST_F(RuntimeCalls, FailedLaunchesAreCountedByKernelAndErrorWithTheirCause) {
  exec(small_, "situations failures");
  const auto says = [](const char* start, const char* cause) {
    return AllOf(testing::StartsWith(start), HasSubstr(cause));
  };
  EXPECT_THAT(
      findings_of("failed-launch"),
      testing::UnorderedElementsAre(
          says("3 launches of kernel put failed with cudaErrorInvalidValue", "60000 bytes"),
          says("1 launch of kernel put failed with cudaErrorInvalidResourceHandle", "destroyed"),
          says("1 launch of kernel take_last failed", "64 x 32 x 1, but it may have 1024"),
          says("1 launch of kernel pass_on failed with cudaErrorIllegalAddress", "earlier")));
}

TEST_F(RuntimeCalls, VisibleDevicesChooseAndOrderTheGpus) {
  const std::string four = small_ + " --set system.gpus=4 --backend functional";
  const std::string uuid = exec(four, "situations uuid 2").out;
  ASSERT_EQ(uuid.size(), 32U);
  const std::string whole = "GPU-" + uuid.substr(0, 8) + "-" + uuid.substr(8);
  for (const auto& [list, seen] :
       std::vector<std::pair<std::string, std::string>>{{"0,1,2,3", "1:0000 2:1111 3:2222 4:3333 "},
                                                        {"0,2,-1,1", "1:0000 3:1111 "},
                                                        {" 1x, 0,4,2", "2:0000 1:1111 "},
                                                        {whole + ",0", "3:0000 "},
                                                        {whole.substr(0, 8), "3:0000 "},
                                                        {"1," + whole, "2:0000 "},
                                                        {"", "cudaErrorNoDevice"},
                                                        {"GPU-", "cudaErrorNoDevice"},
                                                        {"1,1", "cudaErrorInvalidDevice"},
                                                        {"3,1", "4:0000 2:1111 "}}) {
    EXPECT_EQ(exec(four, "situations ordinals", "CUDA_VISIBLE_DEVICES='" + list + "'").out, seen)
        << list;
  }
  EXPECT_EQ(result().at("kernels").at(0).at("gpu"), 3) << "a new thread starts on ordinal 0";
  EXPECT_THAT(findings_of("hidden-gpus"),
              testing::ElementsAre(HasSubstr("2 of the system's 4 GPUs: 3, 1")));
  exec(four, "situations ordinals", "CUDA_VISIBLE_DEVICES=3,2,1,0");
  EXPECT_THAT(findings_of("hidden-gpus"), testing::IsEmpty());
  EXPECT_THAT(findings_of("visible-devices"), testing::SizeIs(1));
  EXPECT_EQ(exec(four, "answers none", "CUDA_VISIBLE_DEVICES=").out, on_h200("answers-none"));
}

TEST_F(RuntimeCalls, AClosedLibraryTakesItsKernelsAndVariablesWithIt) {
  // The last figure says that the code for sm_90a ran.
  EXPECT_EQ(exec(small_, "situations libraries both.so ptx.so both.so").out,
            "10 1 11 1\n100 1 101 1\n10 1 11 1\n0 bytes are left behind\n");
  EXPECT_THAT(findings_of("unsupported"), testing::IsEmpty());
}

TEST_F(RuntimeCalls, ALibraryWithNoCodeForTheGpuFailsAsOnACard) {
  EXPECT_THAT(exec(kAda + " --set system.gpu.sms=2",
                   fmt::format("sh -c '\"$0\" libraries ptx.so' '{}'", program_path("situations")))
                  .out,
              testing::StartsWith("cudaErrorNoKernelImageForDevice"));
  EXPECT_THAT(findings_of("failed-launch"), testing::ElementsAre(HasSubstr("only compute_90a")));
  EXPECT_THAT(exec(small_, "situations libraries both.so", "CUDA_FORCE_PTX_JIT=1").out,
              testing::StartsWith("cudaErrorNoKernelImageForDevice"));
}

TEST_F(RuntimeCalls, LibrariesThatGoRoundTheStandInAreNamed) {
  const auto named_by = [&](const std::string& program) {
    exec(small_, program);
    return findings_of("unsupported");
  };
  std::filesystem::copy(program_path("both.so"), folder.path("libcurand.so.10"));
  EXPECT_THAT(named_by("situations libraries ./libcurand.so.10 ./libcufft.so.12"),
              testing::ElementsAre(HasSubstr("cuRAND")))
      << "cuFFT is not there";
  std::filesystem::copy(program_path("static.so"), folder.path("libnccl.so.2"));
  EXPECT_THAT(named_by("situations libraries ./libnccl.so.2"),
              testing::ElementsAre(HasSubstr("make CUDARTLIB=cudart")));
  EXPECT_THAT(named_by("situations libraries static.so"),
              testing::ElementsAre(AllOf(HasSubstr("static.so"), HasSubstr("-cudart shared"))));
  EXPECT_THAT(named_by("sh -c 'LD_PRELOAD=$LD_PRELOAD:./libcurand.so.10 /bin/true'"),
              testing::ElementsAre(HasSubstr("cuRAND")));
}

TEST_F(RuntimeCalls, ALinkedLibraryIsNamedEvenIfItIsMissing) {
  const auto bytes = read_bytes(program_path("situations"));
  const std::string image{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  folder.write("linked", replaced(image, "libstdc++.so.6", "libcusparse.no"));
  std::filesystem::permissions(folder.path("linked"), std::filesystem::perms::owner_all);
  const auto path = std::filesystem::relative(folder.path("linked"), program_path(""));
  EXPECT_EQ(exec(small_, path).status, 127);
  EXPECT_THAT(findings_of("unsupported"), testing::ElementsAre(HasSubstr("cuSPARSE")));
}

TEST_F(RuntimeCalls, ManagedMemoryWorksUnderLimitsOnFilesAndAddresses) {
  for (const char* limit : {"-f 2000000", "-v 8000000"}) {
    const Outcome outcome = exec(small_, fmt::format("sh -c 'ulimit {} && \"$0\" memory' '{}'",
                                                     limit, program_path("situations")));
    EXPECT_EQ(outcome.out, "5 6\n") << outcome.err;
  }
  EXPECT_EQ(exec(small_ + " --backend functional", "situations memory").out, "5 6\n");
}

TEST_F(RuntimeCalls, ACacheEntryThatStillParsesButWasChangedIsMadeAnew) {
  const auto run = [&] {
    return exec(small_, "situations libraries both.so", "WEFTSIM_CACHE=c").out;
  };
  const std::string right = run();
  ASSERT_THAT(right, testing::StartsWith("10 1 11"));
  std::map<std::string, std::string> entry;
  for (const auto& file : std::filesystem::directory_iterator(folder.path("c/code-2"))) {
    entry[file.path().extension()] = "c/code-2/" + file.path().filename().string();
  }
  const std::string text = folder.read(entry.at(".txt"));
  folder.write(entry.at(".txt"), replaced(text, ", 0x1", ", 0x3"));
  EXPECT_EQ(run(), right);
  EXPECT_EQ(folder.read(entry.at(".txt")), text);
  for (const auto& [extension, file] : entry) {
    std::filesystem::resize_file(folder.path(file), 10);
    EXPECT_EQ(run(), right) << extension;
    EXPECT_GT(std::filesystem::file_size(folder.path(file)), 10U);
  }
}

}  // namespace
}  // namespace weft::test
