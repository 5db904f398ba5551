#include <random>

#include "sim/trace/native/recorder.h"
#include "sim/trace/native/step_codec.h"
#include "sim/trace/native/trace_file.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

TEST(StepCodec, AnyStreamComesBack) {
  const isa::Kernel kernel(assemble("LDG.E R0, [R2.64]\nNOP\nSTS.U8 [R0], R1\nEXIT"));
  const auto& code = kernel.instructions();
  std::mt19937_64 random(5);
  std::vector<std::pair<isa::Step, isa::MemoryAccess>> stream(500);
  trace::StepCodec encoder(code);
  trace::Encoder bytes;
  for (auto& [step, access] : stream) {
    access.lanes =
        std::array{0U, 1U << 7, isa::kAllLanes, static_cast<unsigned>(random())}[random() % 4];
    const std::uint64_t base = random();
    const std::uint64_t stride = random() % 9 - 4;
    for (std::size_t lane = 0; lane < isa::kWarpSize; ++lane) {
      access.addresses[lane] = 4 * (base % 2 == 0 ? base + stride * lane : random());
    }
    step = {&code[random() % code.size()], access.lanes, static_cast<isa::Outcome>(random() % 4)};
    if (step.outcome != isa::Outcome::Continues) {
      step.barrier = {static_cast<std::uint8_t>(random() % 3),
                      static_cast<std::uint8_t>(random() % 3)};
    }
    encoder.encode(step, access, bytes);
  }
  trace::StepCodec decoder(code);
  trace::Decoder in(bytes.bytes());
  const isa::Instruction* current = code.data();
  for (const auto& [step, access] : stream) {
    isa::MemoryAccess read{};
    const isa::Step got = decoder.decode(in, read);
    ASSERT_EQ(
        std::tie(got.next, got.lanes, got.outcome, got.barrier.number, got.barrier.warps),
        std::tie(step.next, step.lanes, step.outcome, step.barrier.number, step.barrier.warps));
    const auto& wanted = access.addresses;
    isa::for_each_bit(current->access_bytes != 0 ? step.lanes : 0,
                      [&](unsigned lane) { EXPECT_EQ(read.addresses[lane], wanted[lane]); });
    current = step.next;
  }
  EXPECT_TRUE(in.at_end());
}

class Trace : public testing::Test {
 protected:
  /// Records a divergent loop, long enough for a warp's stream to need several segments.
  Time record(unsigned turns) {
    folder.write("m.sm_89.sass", isa::to_text({"", {assemble(std::string(kPrologue) + R"(
      loop:
      LDG.E R5, [R2.64]
      IADD3 R4, R4, 0x1, RZ
      IADD3 R6, R0, c[0x0][0x160], RZ
      ISETP.GT.AND P0, PT, R4, R6, PT
      @!P0 BRA $loop
      EXIT)")}}));
    trace::Recorder recorder(folder.path("run.trace"));
    CodeLibrary library(folder.path());
    const auto machine = test_system().system().build({.observers = {&recorder}});
    Driver driver(*machine, library);
    // The buffer's address doubles as the number of turns.
    const Address buffer = driver.allocate({}, 64_KiB) + Bytes{turns};
    const StreamId stream = driver.create_stream({});
    driver.launch_with(stream, driver.load_kernel({}, "m", "test"), {{2}, {40}}, buffer);
    driver.synchronize(stream);
    recorder.finish("loop", {}, "one system");
    return machine->now();
  }

  static Time replay(const std::string& path, const Strings& settings = {}) {
    const trace::TraceFile file(path);
    const auto machine =
        test_system(settings).system().build({.moves_data = false, .on_progress = {}});
    file.replay(*machine, "another");
    return machine->now();
  }

  Scratch folder;
};

TEST_F(Trace, ReplaysToTheSameTimeAndFollowsTheSystem) {
  const Time live = record(8000);
  EXPECT_EQ(replay(folder.path("run.trace")), live);
  EXPECT_GT(replay(folder.path("run.trace"), {"gpu.l1.latency=100"}), live);
  EXPECT_LT(folder.read("run.trace").size(), 4096U);
  EXPECT_THAT(error_of([&] { replay(folder.path("run.trace"), {"gpu.dram.size=4KiB"}); }),
              HasSubstr("system.gpu.dram.size"));
}

TEST_F(Trace, EveryTruncationIsRefused) {
  record(4);
  const std::string whole = folder.read("run.trace");
  for (std::size_t length = 0; length < whole.size(); length += 7) {
    EXPECT_THAT(error_of([&] { trace::TraceFile(folder.write("cut", whole.substr(0, length))); }),
                HasSubstr("cut: the trace is truncated"));
  }
}

TEST_F(Trace, DamageNeverChangesTheResult) {
  const Time live = record(4);
  const std::string whole = folder.read("run.trace");
  unsigned refused = 0;
  for (std::size_t at = 0; at < whole.size(); at += 23) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ 0x14);
    try {
      EXPECT_EQ(replay(folder.write("bad", damaged)), live);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("bad"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 10U);
}

TEST_F(Trace, ANewerVersionIsRefused) {
  record(4);
  std::string newer = folder.read("run.trace");
  newer[8] = 2;
  EXPECT_THAT(error_of([&] { replay(folder.write("newer", newer)); }),
              HasSubstr("version 1, not 2"));
}

}  // namespace
}  // namespace weft::test
