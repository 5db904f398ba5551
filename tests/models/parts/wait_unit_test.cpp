#include "models/parts/part_shop.h"
#include "sim/config/settings.h"
#include "tests/support/racing_kernels.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

struct BesideMemory {
  PartChoice parts{Position::BesideMemory};

  void describe(Schema& schema) { parts.describe(schema, "parts", ""); }
};

TEST(WaitUnit, ParksWhatFitsAndWakesItWhenTheWordIsHighEnough) {
  BesideMemory config;
  Settings settings;
  settings.assign_all({"wait_unit.entries=1", "wait_unit.latency=7ns"});
  settings.apply_to(Schema(config));
  CounterOwner owner;
  const auto unit = std::move(PartShop{}.make<HomePart>(config.parts, {}, owner).at(0).part);
  LineData line{};
  AtomicBatch for_two{{isa::AtomicKind::Wait}, {{0, 8, {2}}}};
  AtomicBatch for_one{{isa::AtomicKind::Wait}, {{0, 8, {1}}}};
  AtomicBatch for_zero{{isa::AtomicKind::Wait}, {{0, 8, {0}}}};
  std::vector<Time> woken;
  const auto wake = [&](Time delay) { woken.push_back(delay); };
  EXPECT_FALSE(unit->hold(for_zero, line.data(), wake));
  EXPECT_TRUE(unit->hold(for_two, line.data(), wake));
  EXPECT_FALSE(unit->hold(for_one, line.data(), wake));
  for (const int value : {1, 3, 4}) {
    line[8] = static_cast<std::byte>(value);
    unit->on_write(line);
    EXPECT_EQ(woken.empty(), value == 1);
  }
  EXPECT_THAT(woken, ElementsAre(7_ns));
  EXPECT_EQ(for_two.items[0].old, 3U);
}

TEST(WaitUnit, ItsLatencyDelaysTheWarpInAGpuAndInTheHost) {
  const auto end_cycle = [](int owner, const std::string& latency) {
    RacingKernels race({"gpu.clock=1GHz", "wait_unit.latency=" + latency}, owner, owner);
    const auto results =
        race.run({{0,
                   "LOP3.LUT R5, R5, 0x40000000, RZ, 0xfc, !PT\n"
                   "ATOMG.E.MAX.STRONG.SYS PT, R10, [R4.64], R2\nCS2R.32 R11, SR_CLOCKLO\n"
                   "STG.E.64 [R8.64], R10"},
                  {0, "NANOSLEEP 0x4000\nSTG.E [R4.64], R2"}});
    EXPECT_EQ(results.at(0).first, 1U);
    EXPECT_EQ(race.machine().counter("lsu.polls"), 1U);
    return results.at(0).second;
  };
  for (const int owner : {0, RacingKernels::kHost}) {
    EXPECT_EQ(end_cycle(owner, "510ns") - end_cycle(owner, "10ns"), 500U);
  }
}

TEST(WaitUnit, AWarpThatStaysParkedIsADeadlockAloneAndBesideAPoller) {
  const std::string wait =
      "LOP3.LUT R5, R5, 0x40000000, RZ, 0xfc, !PT\n"
      "ATOMG.E.MAX.STRONG.SYS PT, R10, [R4.64], R2";
  const std::string poll =
      "again:\nLDG.E.STRONG.SYS R3, [R6.64]\nISETP.EQ.AND P0, PT, R3, RZ, PT\n@P0 BRA $again\n";
  const RacingKernels::Racer waiter{0, wait};
  for (const auto& racers :
       {std::vector{waiter}, std::vector{waiter, RacingKernels::Racer{0, poll}}}) {
    EXPECT_THAT(error_of<Deadlock>([&] { RacingKernels({}, 0, 0).run(racers); }),
                HasSubstr("parked on 0x200000000000"));
  }
}

Json relay_counters(const Strings& settings) {
  const Strings tiny{"system.gpu.sms=4", "workload.size=1712", "workload.chunk=560"};
  return json_result("aes-pipeline", tiny + settings).at("counters");
}

TEST(WaitUnit, ItRemovesTheTrafficOfPolling) {
  const Json polling = relay_counters({"workload.sync=spinlock"});
  const Json parked = relay_counters({"workload.sync=signal"});
  EXPECT_GT(polling.at("gpu1.stall.poll"), 0U);
  EXPECT_GT(polling.at("gpu1.lsu.polls"), parked.at("gpu1.lsu.polls"));
  EXPECT_GT(polling.at("gpu1.remote.reads"), parked.at("gpu1.remote.reads"));
  EXPECT_LE(parked.at("gpu1.lsu.polls"), 2U * 4 * 10);  // For each ring, chunk and round.
  EXPECT_GT(parked.at("host.wait.parked"), 0U);
}

TEST(WaitUnit, WhereItIsFullOrAbsentKernelsPollAndGetTheSameResult) {
  const Json with = relay_counters({"workload.sync=signal"});
  const Json full = relay_counters({"workload.sync=signal", "system.wait_unit.entries=0"});
  const Json absent = relay_counters({"workload.sync=signal", "system.beside_memory=none"});
  EXPECT_GT(full.at("host.wait.declined"), 0U);
  EXPECT_GT(absent.at("gpu3.lsu.polls"), with.at("gpu3.lsu.polls"));
  EXPECT_FALSE(absent.contains("host.wait.parked"));
}

}  // namespace
}  // namespace weft::test
