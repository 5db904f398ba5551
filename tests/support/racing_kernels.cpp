#include "tests/support/racing_kernels.h"

namespace weft::test {
namespace {

constexpr Bytes kWarpPitch = 256_B;
constexpr unsigned kMostRacingWarps = 32;

Strings with_small_gpus(Strings settings) {
  settings.insert(settings.begin(), {"gpu.sms=2", "gpu.l2.size=256KiB", "host.launch_call=0ns"});
  return settings;
}

}  // namespace

RacingKernels::RacingKernels(Strings settings, int x, int y, MachineOptions options,
                             BackendKind backend)
    : machine_(with_small_gpus(std::move(settings)), backend, std::move(options)) {
  const auto allocate = [&](int owner) {
    const Bytes size = kWarpPitch * kMostRacingWarps;
    return owner == kHost ? Address::of(machine_.runtime().allocate_pinned(size).data())
                          : machine_.runtime().allocate(static_cast<GpuId>(owner), size);
  };
  arrays_ = {allocate(x), allocate(y), allocate(kHost)};
}

void RacingKernels::start(const std::vector<Racer>& racers, unsigned warps) {
  Driver& runtime = machine_.runtime();
  std::vector<KernelId> kernels;
  for (const Racer& racer : racers) {
    isa::KernelListing kernel = assemble(R"(
        S2R R0, SR_TID.X
        LOP3.LUT P0, RZ, R0, 0x1f, RZ, 0xc0, !PT
        @P0 EXIT
        SHF.R.U32.HI R1, RZ, 0x5, R0
        MOV R2, 0x100
        IMAD.WIDE.U32 R4, R1, R2, c[0x0][0x160]
        IMAD.WIDE.U32 R6, R1, R2, c[0x0][0x168]
        IMAD.WIDE.U32 R8, R1, R2, c[0x0][0x170]
        MOV R2, 0x1
        )" + racer.code + "\nEXIT");
    kernel.parameters = {{0, sizeof(arrays_)}};
    kernels.push_back(machine_.load(kernel, GpuId{racer.gpu}));
    streams_.push_back(runtime.create_stream(GpuId{racer.gpu}));
  }
  warps_ = warps;
  runtime.begin_run();
  for (std::size_t i = 0; i < racers.size(); ++i) {
    runtime.launch_with(streams_[i], kernels[i], {{}, {warps * isa::kWarpSize}}, arrays_);
  }
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> RacingKernels::finish() {
  for (const StreamId stream : streams_) {
    machine_.runtime().synchronize(stream);
  }
  std::vector<std::pair<std::uint32_t, std::uint32_t>> results;
  for (unsigned warp = 0; warp < warps_; ++warp) {
    const auto* words =
        reinterpret_cast<const std::uint32_t*>((arrays_[2] + kWarpPitch * warp).host_pointer());
    results.emplace_back(words[0], words[1]);
  }
  return results;
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> RacingKernels::run(
    const std::vector<Racer>& racers, unsigned warps) {
  start(racers, warps);
  return finish();
}

}  // namespace weft::test
