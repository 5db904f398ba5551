// The driver API and NVML.
#include <elf.h>

#include <random>
#include <sstream>

#include "sim/isa/listing/elf_file.h"
#include "tests/exec/exec_fixture.h"
#include "tools/cuda/launcher/code_image.h"

namespace weft::test {
namespace {

class DriverApi : public Exec {
 protected:
  const std::string untimed_ = kH100 + " --backend functional";
  const std::string small_ = kH100 + " --set system.gpu.sms=2";
};

TEST_F(DriverApi, GivesTheCardsAnswers) {
  for (const std::string topic : {"beginning", "texts", "entries", "contexts", "modules",
                                  "libraries", "compiling", "memory", "copies", "graphs"}) {
    EXPECT_EQ(exec(untimed_, "driver-alone " + topic).out, on_h200("driver-" + topic)) << topic;
    EXPECT_THAT(findings_of("unsupported"), testing::IsEmpty()) << topic;
  }
}

TEST_F(DriverApi, LaunchesAsTheCardDoesAndNamesTheCausesOfFailures) {
  EXPECT_EQ(exec(small_, "driver-alone launches").out, on_h200("driver-launches"));
  EXPECT_THAT(findings_of("failed-launch"),
              testing::Contains(HasSubstr("1036 bytes of arguments, but the kernel takes 1032")));
  exec(small_, "driver-alone compiling");
  EXPECT_THAT(findings_of("failed-call"), testing::Contains(HasSubstr("twice")));
}

TEST_F(DriverApi, WorksTogetherWithTheRuntime) {
  const Outcome outcome = exec(small_, "driver-mixed together");
  EXPECT_EQ(outcome.out, on_h200("driver-together"));
  EXPECT_THAT(findings_of("unsupported"), testing::IsEmpty()) << "a lookup alone is no use";
}

TEST_F(DriverApi, AModuleBelongsToItsGpu) {
  EXPECT_THAT(exec(small_ + " --set system.gpus=2", "driver-alone peers").out,
              testing::MatchesRegex(
                  "device = 1\n.*INVALID_HANDLE\n.*SUCCESS\n.*ALREADY_ENABLED\n.* = 142\n"));
}

TEST_F(DriverApi, ThreadsMayMakeAndDestroyContextsAtOnce) {
  EXPECT_EQ(exec(small_, "driver-alone threads").out, "done\n");
}

TEST_F(DriverApi, CodeThatAProgramLoadsCanBeChecked) {
  for (const char* file : {"loaded.cubin", "loaded.fatbin"}) {
    EXPECT_THAT(exec("--check", file).out,
                AllOf(HasSubstr("3 kernel(s) for sm_90"), HasSubstr("nothing is missing")));
    EXPECT_THAT(exec("--check " + kAda, file).out, HasSubstr("compile with -arch=sm_89"));
  }
}

TEST(CodeImage, KnowsItsLengthAndIsRefusedWhereverItIsCut) {
  using namespace cuda::launcher;
  const auto cubin = read_bytes(program_directory() / "programs" / "loaded.cubin");
  const auto fat_binary = read_bytes(program_directory() / "programs" / "loaded.fatbin");
  EXPECT_EQ(image_at(cubin.data()).size(), cubin.size());
  EXPECT_EQ(image_at(fat_binary.data()).size(), fat_binary.size());
  EXPECT_EQ(architecture_of_cubin(cubin), 90U);
  const std::size_t tables = isa::read_at<Elf64_Ehdr>(cubin, 0).e_shoff;
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    EXPECT_THROW(architecture_of_cubin(std::span{cubin}.first(random() % tables)), InputError);
  }
}

TEST_F(DriverApi, ACubinForAnotherGpuIsNamed) {
  EXPECT_THAT(exec(kAda + " --backend functional", "driver-alone graphs").out,
              HasSubstr("CUDA_ERROR_NO_BINARY_FOR_GPU"));
  EXPECT_THAT(findings_of("failed-call"), ElementsAre(HasSubstr("compile with -arch=sm_89")));
}

TEST_F(DriverApi, WhatIsLackingIsNamedInARunAndInACheck) {
  EXPECT_THAT(exec(untimed_, "driver-alone refusals").out, HasSubstr("CUDA_ERROR_NOT_SUPPORTED"));
  EXPECT_THAT(findings_of("unsupported"), ElementsAre(HasSubstr("cuGetExportTable")));
  EXPECT_EQ(exec("--check", "driver-alone").status, 1);
  EXPECT_EQ(result().at("calls"), Json::array({"cuGetExportTable"}));
}

TEST_F(DriverApi, EveryPathLeadsToTheStandIns) {
  EXPECT_THAT(exec(untimed_, "driver-mixed opening").out,
              testing::MatchesRegex("([^\n]* = 1\n){4}[^\n]* = 3\n"));
  EXPECT_THAT(findings_of("unsupported"), ElementsAre(HasSubstr("nvmlDeviceGetFanSpeed")));
}

using Nvml = DriverApi;

TEST_F(Nvml, GivesTheCardsAnswers) {
  EXPECT_EQ(exec(small_, "driver-mixed management").out, on_h200("driver-management"));
}

TEST_F(Nvml, ShowsTheSystemsLinksWhateverCudaSeesAndAllowsAFork) {
  const std::string four = " --backend functional --set system.gpus=4";
  const std::string all_peers = "gpu1: 0 0 30\ngpu2: 0 0 30\ngpu3: 0 0 30\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {kH100, "5 x16\n18 to a switch\n" + all_peers},
      {kH100 + " --set system.topology.nvlink=ring", "5 x16\n9 to gpu1\n9 to gpu3\n" + all_peers},
      {"--system a100 --set system.topology.nvlink=all-to-all",
       "4 x16\n4 to gpu1\n4 to gpu2\n4 to gpu3\n" + all_peers},
      {kAda + " --set system.topology.pcie_switches=2",
       "4 x8\ngpu1: 1 5 10\ngpu2: 1 5 30\ngpu3: 1 5 30\n"}};
  for (const auto& [system, links] : cases) {
    EXPECT_EQ(exec(system + four, "driver-mixed topology", "CUDA_VISIBLE_DEVICES=2").out,
              "4 GPUs, PCIe " + links + "cudaFree(nullptr): cudaSuccess\n");
  }
}

TEST_F(Nvml, ReadsTheModelsEnergy) {
  std::istringstream readings{
      exec(small_ + " --set system.gpu.energy.idle=50W", "driver-mixed energy").out};
  double idle = 0;
  double busy = 0;
  double millijoules = 0;
  unsigned allocated = 0;
  readings >> idle >> busy >> millijoules >> allocated;
  EXPECT_NEAR(idle, 50'000, 50);
  EXPECT_GT(busy, idle + 100);
  EXPECT_NEAR(millijoules, result().at("energy_j").get<double>() * 1000, 1);
  EXPECT_NEAR(allocated, 1U << 16, 1024) << "an allocation has a margin";

  exec(untimed_, "driver-mixed energy");
  EXPECT_THAT(findings_of("unsupported"), ElementsAre(HasSubstr("without timing")));
}

}  // namespace
}  // namespace weft::test
