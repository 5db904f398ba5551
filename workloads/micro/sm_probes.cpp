#include <numeric>

#include "workloads/micro/probes.h"

namespace weft::micro {
namespace {

constexpr unsigned kTurns = 16;
constexpr unsigned kSteps = (1 + kTurns) * kUnroll;  // With one turn to warm up.
constexpr unsigned kBusyThreads = 512;
constexpr unsigned kBusyWarps = kBusyThreads / isa::kWarpSize;

double time_steps(Rig& rig, const std::string& name, unsigned threads, std::uint64_t start,
                  std::uint64_t expected) {
  return rig.median([&] {
    return rig.cycles_per_step(name, threads, rig.loop(start, 1, kTurns), kTurns, expected);
  });
}

/// `operation` is what the kernel does to a chain's value, given that of the opposite chain.
template <class T, class Operation>
double pipe_interval(Rig& rig, const std::string& name, Operation operation) {
  constexpr std::uint64_t kStart = 0x9e37'79b9'7f4a'7c15;
  std::array<T, kIndependentChains> values{};
  std::iota(values.begin(), values.end(), static_cast<T>(kStart));
  for (unsigned i = 0; i < kSteps * kIndependentChains; ++i) {
    T& value = values[i % kIndependentChains];
    value = operation(value, values[(i + kIndependentChains / 2) % kIndependentChains]);
  }
  const std::uint64_t sum = std::accumulate(values.begin(), values.end(), std::uint64_t{0});
  return time_steps(rig, name, kBusyThreads, kStart, sum) * kSubCores / kBusyWarps /
         kIndependentChains;
}

}  // namespace

Frequency observed_clock(Rig& rig) {
  // The difference between a long and a short wait leaves the launch out.
  constexpr std::int64_t kCycles = 2'000'000;
  const auto wait = [&](std::int64_t cycles) {
    return rig.span([&] { rig.launch("wait", {}, cycles); });
  };
  return Frequency{static_cast<std::uint64_t>(
      rig.median([&] { return kCycles / seconds(wait(kCycles + 1000) - wait(1000)); }))};
}

double alu_interval(Rig& rig) {
  return pipe_interval<std::uint32_t>(
      rig, "pipe_alu",
      [](std::uint32_t value, std::uint32_t other) { return other << 7 | value >> 25; });
}

double multiply_interval(Rig& rig) {
  return pipe_interval<std::uint32_t>(
      rig, "pipe_multiply",
      [](std::uint32_t value, std::uint32_t other) { return value * other + 1; });
}

double multiply_wide_interval(Rig& rig) {
  return pipe_interval<std::uint64_t>(rig, "pipe_multiply_wide", [](auto value, auto other) {
    return (value & 0xffff'ffff) * (other >> 32);
  });
}

double shared_interval(Rig& rig) {
  return time_steps(rig, "pipe_shared", kBusyThreads, 0, kSteps) / kBusyWarps;
}

double shared_latency(Rig& rig) {
  return time_steps(rig, "chase_shared", 1, 0, kSteps % kSharedChaseWords);
}

double constant_latency(Rig& rig) {
  const ConstantChaseArguments arguments{rig.loop(0, 1, kTurns), {4, 8, 12, 16, 20, 24, 0}};
  const std::uint64_t last = kSteps % arguments.ring.size() * sizeof(std::uint32_t);
  return rig.median(
      [&] { return rig.cycles_per_step("chase_constant", 1, arguments, kTurns, last); });
}

double loop_turn(Rig& rig) {
  constexpr unsigned kInnerTurns = 64;
  std::uint32_t power = 1;
  for (unsigned i = 0; i < kSteps * kInnerTurns; ++i) {
    power *= 3;
  }
  return time_steps(rig, "branch", 1, kInnerTurns, power) / kInnerTurns;
}

double barrier_round(Rig& rig) {
  return time_steps(rig, "barrier", kSubCores * isa::kWarpSize, 0, kSteps);
}

double fenced_store(Rig& rig, bool system_wide) {
  return time_steps(rig, system_wide ? "fence_system" : "fence_gpu", 1, rig.allocate(4_B).value(),
                    kSteps);
}

}  // namespace weft::micro
