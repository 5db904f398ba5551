#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

TEST(Occupancy, FollowsTheScarcestResource) {
  const SmLimits limits;
  const auto blocks = [&](unsigned threads, unsigned registers, unsigned shared) {
    isa::KernelListing kernel;
    kernel.registers = registers;
    kernel.shared_bytes = shared;
    return limits.blocks_per_sm(limits.need_of(kernel, {{}, {threads}}));
  };
  EXPECT_EQ(blocks(32, 16, 0), 24U);
  EXPECT_EQ(blocks(225, 16, 0), 6U);
  EXPECT_EQ(blocks(256, 64, 0), 4U);
  EXPECT_EQ(blocks(32, 16, 25 * 1024), 3U);  // Not four: the driver adds 1 KiB to each.
  EXPECT_EQ(blocks(32, 90, 0), 20U);         // Not 21: a sub-core holds five whole warps.
  EXPECT_EQ(blocks(1024, 72, 0), 0U);
}

TEST(Driver, RefusesCallsThatACardWould) {
  TestMachine machine({"gpus=2", "gpu.dram.size=1MiB"}, BackendKind::Functional);
  Driver& runtime = machine.runtime();
  const StreamId stream = runtime.create_stream(GpuId{0});
  const KernelId kernel = machine.load(assemble("EXIT"));
  const Address buffer = runtime.allocate(GpuId{0}, 64_B);
  EXPECT_THAT(error_of<OutOfMemory>([&] { runtime.allocate(GpuId{1}, 2_MiB); }),
              HasSubstr("GPU 1"));
  EXPECT_THAT(error_of([&] { runtime.copy(stream, buffer + 32_B, buffer, 33_B); }),
              HasSubstr("allocation"));
  EXPECT_THAT(error_of([&] { runtime.launch_with(stream, kernel, {}, 1); }),
              HasSubstr("8 bytes, not 4"));
  EXPECT_THAT(error_of([&] {
                runtime.launch_with(stream, kernel, {{}, {1025}}, buffer);
              }),
              HasSubstr("1024"));
  EXPECT_THAT(error_of([&] {
                runtime.launch_with(stream, kernel, {{}, {}, 1_MiB}, buffer);
              }),
              HasSubstr("system.gpu.sm.shared"));
  const EventId elsewhere = runtime.create_event(GpuId{1});
  EXPECT_THAT(error_of([&] { runtime.record(stream, elsewhere); }), HasSubstr("GPU 1"));
  EXPECT_THAT(error_of([&] { runtime.elapsed(elsewhere, elsewhere); }), HasSubstr("recorded"));
}

TEST(Driver, AnEndlessKernelStopsAtTheTimeLimit) {
  for (const BackendKind backend : {BackendKind::Sim, BackendKind::Functional}) {
    TestMachine machine({}, backend, {.max_time = 50_us, .on_progress = {}});
    EXPECT_THAT(error_of<LimitError>(
                    [&] { machine.run("again:\nIADD3 R0, R0, 0x1, RZ\nBRA $again", 1, Words(1)); }),
                HasSubstr("--max-time"));
  }
}

}  // namespace
}  // namespace weft::test
