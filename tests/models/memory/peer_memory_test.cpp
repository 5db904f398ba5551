// Kernels' accesses to other GPUs' and the host's memory, and atomics.
#include "models/memory/request.h"
#include "tests/support/racing_kernels.h"

namespace weft::test {
namespace {

const std::string kHundredIncrements = R"(
    MOV R3, RZ
    again:
    ATOMG.E.ADD.STRONG.SYS PT, R10, [R4.64], R2
    RED.E.ADD.STRONG.SYS [R6.64], R2
    IADD3 R3, R3, 0x1, RZ
    ISETP.LT.AND P0, PT, R3, 0x64, PT
    @P0 BRA $again
    MEMBAR.SC.SYS
    LDG.E.STRONG.SYS R11, [R6.64]
    RED.E.MAX.STRONG.SYS [R8.64], R10
    RED.E.MAX.STRONG.SYS [R8.64+0x4], R11)";

TEST(PeerMemory, AtomicsFromSeveralGpusLoseNoUpdate) {
  for (const BackendKind backend : {BackendKind::Sim, BackendKind::Functional}) {
    RacingKernels race({"gpus=3", "peer_access=nvlink", "topology.nvlink=ring"}, 2,
                       RacingKernels::kHost, {}, backend);
    EXPECT_THAT(
        race.run({{0, kHundredIncrements}, {1, kHundredIncrements}, {2, kHundredIncrements}}),
        ElementsAre(std::pair{299U, 300U}));
  }
}

TEST(PeerMemory, StoresWithGapsLeaveTheBytesBetween) {
  for (const int owner : {1, RacingKernels::kHost}) {
    TestMachine machine({"gpus=2", "peer_access=pcie", "gpu.sms=1"});
    Driver& runtime = machine.runtime();
    Words words(64, 7);
    const Address target = owner == 1 ? runtime.allocate(GpuId{1}, 256_B)
                                      : Address::of(runtime.allocate_pinned(256_B).data());
    const Address via = runtime.allocate({}, 256_B);
    const StreamId stream = runtime.create_stream({});
    runtime.copy(stream, via, Address::of(words.data()), 256_B);
    runtime.copy(stream, target, via, 256_B);
    runtime.launch_with(stream,
                        machine.load(assemble("S2R R0, SR_TID.X\nMOV R2, 0x8\n"
                                              "IMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]\n"
                                              "ST.E [R2.64+0x4], R0\nEXIT")),
                        {{}, {32}}, target);
    runtime.copy(stream, via, target, 256_B);
    runtime.copy(stream, Address::of(words.data()), via, 256_B);
    for (unsigned word = 0; word < words.size(); ++word) {
      EXPECT_EQ(words[word], word % 2 == 0 ? 7 : word / 2);
    }
    EXPECT_EQ(machine.counter("remote.writes"), 2U);
  }
}

TEST(PeerMemory, WhatTheHardwareLacksIsRefusedWithTheReason) {
  const auto refusal = [](const std::string& access, const std::string& code) {
    RacingKernels race({"gpus=2", "peer_access=" + access}, 1, 1);
    return error_of<KernelFault>([&] { race.run({{0, code}}); });
  };
  EXPECT_THAT(refusal("none", "LDG.E R10, [R4.64]"), HasSubstr("no peer access, as with GeForce"));
  EXPECT_THAT(refusal("pcie", "RED.E.ADD.STRONG.SYS [R4.64], R2"), HasSubstr("need NVLink"));
}

TEST(PeerMemory, ACopyOnTheSameLinkSlowsALoad) {
  const auto load_cycles = [](Bytes copied) {
    RacingKernels race({"gpus=2", "peer_access=nvlink", "nvlink.rate=20GB/s"}, 1, 1);
    Driver& runtime = race.machine().runtime();
    const Address to = runtime.allocate({}, 4_MiB);
    const Address from = runtime.allocate(GpuId{1}, 4_MiB);
    runtime.copy(runtime.create_stream(GpuId{1}), to, from, copied);
    return race
        .run({{0,
               "NANOSLEEP 0x4000\nCS2R.32 R12, SR_CLOCKLO\nLDG.E R10, [R4.64]\n"
               "CS2R.32 R13, SR_CLOCKLO\nIADD3 R12, R13, -R12, RZ\nSTG.E [R8.64], R12"}})
        .at(0)
        .first;
  };
  EXPECT_GT(load_cycles(4_MiB), 10 * load_cycles(16_B));
}

TEST(Nanosleep, HoldsAWarpForItsTimeUpToAMillisecond) {
  TestMachine machine({"gpu.sms=1", "gpu.clock=1GHz"});
  EXPECT_EQ(machine.cycles_of("NANOSLEEP 0x1f4"), 500U);
  EXPECT_EQ(machine.cycles_of("NANOSLEEP 0x7fffffff"), 1'000'000U);
  EXPECT_EQ(machine.counter("stall.sleep"), 999'999U);
}

}  // namespace
}  // namespace weft::test
