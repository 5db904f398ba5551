// The presets against published multi-GPU figures.
// docs/reference/models/interconnect.md credits them.
#include <fmt/format.h>

#include <iostream>

#include "tests/support/racing_kernels.h"
#include "workloads/micro/rig.h"

namespace weft::test {
namespace {

/// Copies between two GPUs, timed as p2pBandwidthLatencyTest does: queued behind a busy kernel.
class PeerCopies {
 public:
  explicit PeerCopies(Strings settings) : machine_(two_gpus(std::move(settings))) {}

  /// In GB/s, both directions together. The published copies are so long that their start does not
  /// count, so this takes the difference between two short ones.
  double rate(bool both_ways) {
    constexpr Bytes kSize = 8_MiB;
    const Time time = time_of(kSize * 2, 1, both_ways) - time_of(kSize, 1, both_ways);
    return static_cast<double>(kSize.count()) * (both_ways ? 2 : 1) / seconds(time) / 1e9;
  }

  double small_copy_microseconds() { return time_of(16_B, 100, false) / 100_us; }

 private:
  static Strings two_gpus(Strings settings) {
    settings.insert(settings.end(), {"gpus=2", "gpu.sms=1"});
    return settings;
  }

  Time time_of(Bytes size, unsigned copies, bool both_ways) {
    Runtime& runtime = machine_.runtime();
    std::array rigs{micro::Rig(runtime, 1, GpuId{0}), micro::Rig(runtime, 1, GpuId{1})};
    const std::array buffers{rigs[0].allocate(size * 2), rigs[1].allocate(size * 2)};
    const EventId event = runtime.create_event(GpuId{0});
    const EventId back = runtime.create_event(GpuId{1});
    const auto submit = [&] {
      if (both_ways) {
        runtime.record(rigs[0].stream(), event);
        runtime.wait(rigs[1].stream(), event);
        runtime.copy(rigs[1].stream(), buffers[0] + size, buffers[1] + size, size);
        runtime.record(rigs[1].stream(), back);
      }
      for (unsigned copy = 0; copy < copies; ++copy) {
        runtime.copy(rigs[0].stream(), buffers[1], buffers[0], size);
      }
      runtime.wait(rigs[0].stream(), back);
    };
    return rigs[0].span(submit, 300_us);
  }

  TestMachine machine_;
};

void expect_near(const std::string& what, double simulated, double low, double high,
                 double margin) {
  std::cout << fmt::format("{}: simulated {:.3g}, published {} to {}\n", what, simulated, low,
                           high);
  EXPECT_NEAR(simulated, (low + high) / 2, margin * (low + high) / 2) << what;
}

TEST(SlowPeerFigures, H100sOnAnNvlinkSwitch) {
  {
    PeerCopies copies({"preset=h100"});
    expect_near("one way, GB/s", copies.rate(false), 365, 394, 0.1);
    expect_near("both ways, GB/s", copies.rate(true), 738, 775, 0.1);
    expect_near("small copy, us", copies.small_copy_microseconds(), 2.3, 3.4, 0.2);
  }
  RacingKernels race({"preset=h100", "gpus=2"}, 1, 1);
  const auto clocks = race.run({{0,
                                 "LDG.E.STRONG.SYS R12, [R4.64]\nCS2R.32 R10, SR_CLOCKLO\n"
                                 "LDG.E.STRONG.SYS R12, [R4.64]\nCS2R.32 R11, SR_CLOCKLO\n"
                                 "STG.E.64 [R8.64], R10"}})
                          .at(0);
  const Clock clock{race.machine().runtime().device({}).clock};
  expect_near("remote load, ns", clock.time_of(Cycles{clocks.second - clocks.first}) / 1_ns, 826,
              826, 0.2);
}

TEST(SlowPeerFigures, H100sThroughTheHost) {
  PeerCopies copies({"preset=h100", "peer_access=none"});
  expect_near("one way, GB/s", copies.rate(false), 37, 38, 0.1);
  expect_near("small copy, us", copies.small_copy_microseconds(), 14, 19, 0.2);
}

// The figures are for RTX 4090s, whose links have twice the lanes.
TEST(SlowPeerFigures, GeForcesThroughTheHost) {
  PeerCopies copies({"pcie.rate=31.508GB/s", "gpu.copy.window=128KiB"});
  expect_near("one way, GB/s", copies.rate(false), 22, 22, 0.1);
  expect_near("both ways, GB/s", copies.rate(true), 31, 31, 0.1);
  expect_near("small copy, us", copies.small_copy_microseconds(), 10, 13, 0.2);
}

}  // namespace
}  // namespace weft::test
