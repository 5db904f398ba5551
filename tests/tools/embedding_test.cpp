// weftsim beside other modules, in a kernel that is not its own.
#include "models/base/simulation.h"
#include "tests/models/interconnect/standard_models.h"
#include "tests/workloads/runs.h"
#include "tools/embed/gpu_system.h"

namespace weft::test {
namespace {

const Strings kFewElements{"system.gpu.sms=2", "workload.elements=500"};

/// A module with a clock that never stops, and a thread that runs a host program.
class Processor final : public sc_core::sc_module {
 public:
  Processor(const sc_core::sc_module_name& name, std::function<void()> program)
      : sc_module(name), program_(std::move(program)) {
    SC_THREAD(run);
  }

 private:
  SC_HAS_PROCESS(Processor);

  void run() {
    wait(in_ns(5000));
    program_();
    sc_core::sc_pause();
  }

  sc_core::sc_clock clock_{"clock", in_ns(10)};
  std::function<void()> program_;
};

/// Gives each test a kernel that nothing has used. Their threads stay behind, as leaks.
class SlowEmbedding : public testing::Test {
 protected:
  SlowEmbedding() { const Simulation ends_the_last_kernel; }
};

TEST_F(SlowEmbedding, AWorkloadTakesTheSameTimeFromScMain) {
  const Json alone = json_result("field-ops", kFewElements);
  GpuSystem system("gpus",
                   {.system = "field-ops", .settings = kFewElements, .keeps_timeline = true});
  EXPECT_TRUE(system.run_workload().correct);
  const Json embedded = Json::parse(system.json());
  for (const char* key : {"time_s", "counters", "critical_path", "verified"}) {
    EXPECT_EQ(embedded.at(key), alone.at(key)) << key;
  }
  EXPECT_THAT(system.page(), HasSubstr("Hot instructions"));
}

TEST_F(SlowEmbedding, AWorkloadRunsFromAThreadBesideAClock) {
  const double alone = json_result("field-ops", kFewElements).at("time_s");
  GpuSystem system("gpus", {.system = "field-ops", .settings = kFewElements, .threads = 2});
  Json result;
  const Processor processor("processor", [&] {
    system.run_workload();
    result = Json::parse(system.json());
  });
  sc_core::sc_start();
  EXPECT_EQ(result.at("verified"), true);
  // Its kernel starts elsewhere within a cycle of the GPU's.
  EXPECT_NEAR(result.at("time_s").get<double>(), alone, alone / 100);
}

TEST_F(SlowEmbedding, DevicesAreReachedByOffsetsAndReachTheGpus) {
  StandardTarget memory("memory", Ending::Later);
  StandardInitiator writer("writer", Ending::Completed);
  GpuSystem system("gpus", {.system = "rtx4060ti", .devices = {4_KiB, 64_KiB}});
  system.device(0).from_device.bind(writer.socket);
  system.device(1).to_device.bind(memory.socket);
  std::fill_n(writer.add(tlm::TLM_WRITE_COMMAND, window_of({}).value()).get_data_ptr(), 1000, 42);
  sc_core::sc_start(in_ns(10'000));

  Runtime& runtime = system.runtime();
  const StreamId stream = runtime.create_stream({});
  const Address buffer = runtime.allocate({}, 1000_B);
  runtime.copy(stream, system.device(1).start + 256_B, buffer, 1000_B);
  runtime.synchronize(stream);
  EXPECT_THAT((std::array{memory.bytes[255], memory.bytes[256], memory.bytes[1255]}),
              ElementsAre(0, 42, 42));
  EXPECT_THAT(
      error_of([&] { runtime.copy(stream, buffer, system.device(0).start + 4000_B, 1000_B); }),
      HasSubstr("not within one allocation"));
  EXPECT_THAT(error_of<KernelFault>([&] {
                runtime.copy(stream, buffer, system.device(0).start, 8_B);
                runtime.synchronize(stream);
              }),
              HasSubstr("TLM_ADDRESS_ERROR_RESPONSE"));
}

TEST_F(SlowEmbedding, ADevicesStrayAddressGetsAnError) {
  StandardInitiator writer("writer", Ending::Completed);
  GpuSystem system("gpus", {.system = "rtx4060ti", .devices = {4_KiB}});
  system.device(0).from_device.bind(writer.socket);
  const auto& stray = writer.add(tlm::TLM_WRITE_COMMAND, 0x40);
  sc_core::sc_start(in_ns(10'000));
  EXPECT_EQ(stray.get_response_status(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

TEST_F(SlowEmbedding, BesideADeviceKernelsMayPollUntilTheTimeLimit) {
  GpuSystem system("gpus", {.system = "too-many-blocks",
                            .settings = {"system.gpu.sms=1"},
                            .devices = {4_KiB},
                            .max_time = 1_ms});
  EXPECT_THAT(error_of<LimitError>([&] { system.run_workload(); }), HasSubstr("has not ended"));
}

TEST_F(SlowEmbedding, WhatCannotBeBuiltIsRefusedWithTheCause) {
  EXPECT_THAT(error_of([] { GpuSystem("a", {.devices = {100_B}}); }), HasSubstr("whole pages"));
  EXPECT_THAT(error_of([] { GpuSystem("b", {.system = "h10"}); }), HasSubstr("h100"));
  GpuSystem system("c", {.system = "rtx4060ti"});
  EXPECT_THAT(error_of([&] { system.run_workload(); }), HasSubstr("name an experiment"));
  EXPECT_THAT(error_of([&] { return system.device(0); }), HasSubstr("no device 0"));
  EXPECT_THAT(error_of([] { GpuSystem("d", {}); }), HasSubstr("one simulated machine"));
}

}  // namespace
}  // namespace weft::test
