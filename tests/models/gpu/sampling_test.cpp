// Timing only some of a grid's blocks.
#include <fmt/format.h>

#include <numeric>
#include <random>

#include "models/gpu/dispatch/launch_history.h"
#include "models/gpu/dispatch/steady_state.h"
#include "models/gpu/dispatch/store_log.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

/// Feeds waves of 1000 bytes each to a GPU with an L2 of 10,000. Returns the one that was steady.
std::optional<unsigned> steady_wave(const std::function<std::int64_t(unsigned)>& cycles_of,
                                    double dram_bytes, double alu_cycles = 0) {
  SteadyState steady({1, 10'000_B, 1});
  WorkTotals totals;
  for (const char* name :
       {"l2.written_sectors", "dram.written_bytes", "sm.multiply_cycles", "lsu.busy_cycles"}) {
    totals.counters[name] = 0;
  }
  for (unsigned wave = 0; wave < 200; ++wave) {
    totals.counters["l2.read_sectors"] = wave * 1000.0 / 32;
    totals.counters["dram.read_bytes"] = wave * dram_bytes;
    totals.counters["sm.warp_instructions"] = wave * 500.0;
    totals.counters["sm.alu_cycles"] = wave * alu_cycles;
    if (steady.add(totals)) {
      return wave;
    }
    totals.cycles += Cycles{cycles_of(wave)};
    totals.blocks += 10;
    totals.instructions += 500;
  }
  return std::nullopt;
}

TEST(SteadyState, ItWaitsForTheL2ToSettleAndThenForTwoHalvesThatAgree) {
  const auto even = [](unsigned) { return 10'000; };
  EXPECT_EQ(steady_wave(even, 1000), 20 + 6) << "twice the L2 from DRAM";
  EXPECT_EQ(steady_wave(even, 0), 80 + 6) << "eight times the L2 from itself";
  EXPECT_EQ(steady_wave(even, 0, 4 * 8000), 1 + 6) << "the four ALU pipes are the limit";
  EXPECT_EQ(steady_wave([](unsigned) { return 2000; }, 1000), 20 + 30) << "halves of ten waves";
  EXPECT_EQ(steady_wave([](unsigned wave) { return 10'000 + 1000 * wave; }, 1000), std::nullopt);
}

constexpr unsigned kSampledBlocks = 1600;
constexpr unsigned kSampledThreads = 64;
const Strings kSampledGpu{"gpu.sms=2", "gpu.sm.blocks=4", "gpu.l2.size=32KiB",
                          "gpu.dram.bandwidth=2GB/s"};

/// Adds the block's number to each thread's word. `extra` comes between the load and the store.
isa::KernelListing streaming_kernel(const std::string& extra = "") {
  return assemble(
      "S2R R0, SR_TID.X\nS2R R1, SR_CTAID.X\nIMAD R0, R1, 0x40, R0\nMOV R2, 0x4\n"
      "IMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]\nLDG.E R4, [R2.64]\n" +
      extra + "\nIADD3 R4, R4, R1, RZ\nSTG.E [R2.64], R4\nEXIT");
}

Activity stream_through(const std::string& extra, MachineOptions options,
                        unsigned blocks = kSampledBlocks) {
  TestMachine machine(kSampledGpu, BackendKind::Sim, std::move(options));
  Words words(std::size_t{blocks} * kSampledThreads);
  std::iota(words.begin(), words.end(), 7);
  const Words result = machine.run(streaming_kernel(extra), {{blocks}, {kSampledThreads}}, words);
  for (unsigned index = 0; index < words.size(); ++index) {
    words[index] += index / kSampledThreads;
  }
  EXPECT_TRUE(result == words);
  return machine.activity();
}

double length_of(const KernelRecord& kernel) { return seconds(kernel.when->length()); }

TEST(Sampling, TimesAndCountersAreCloseAndInstructionsExact) {
  const Activity full = stream_through("", {});
  const Activity sampled = stream_through("", {.samples = true});
  const KernelRecord& kernel = sampled.kernels.at(0);
  EXPECT_FALSE(full.kernels.at(0).sampling);
  ASSERT_TRUE(kernel.was_sampled());
  EXPECT_GT(kernel.sampling->untimed_blocks, kSampledBlocks / 2);
  EXPECT_EQ(kernel.sampling->timed_blocks + kernel.sampling->untimed_blocks, kSampledBlocks);
  EXPECT_FALSE(kernel.sampling->met_other_work);
  EXPECT_NEAR(length_of(kernel) / length_of(full.kernels[0]), 1, 0.03);
  EXPECT_EQ(kernel.warp_instructions, full.kernels[0].warp_instructions);
  const auto ratio = [&](const std::string& name) {
    return static_cast<double>(sampled.counters.at("gpu0." + name)) /
           static_cast<double>(full.counters.at("gpu0." + name));
  };
  EXPECT_EQ(ratio("sm.warp_instructions"), 1);
  EXPECT_EQ(ratio("sm.blocks"), 1);
  EXPECT_NEAR(ratio("dram.written_bytes"), 1, 0.05);
}

TEST(Sampling, TimingResumesWhereTheBlocksChange) {
  // The later blocks count to 100, which makes them slower, though not in proportion.
  const std::string later =
      "ISETP.LT.U32.AND P0, PT, R1, 0x320, PT\n@P0 BRA $done\nagain:\nIADD3 R5, R5, 0x1, RZ\n"
      "ISETP.LT.U32.AND P0, PT, R5, 0x64, PT\n@P0 BRA $again\ndone:";
  const KernelRecord sampled = stream_through(later, {.samples = true}).kernels.at(0);
  ASSERT_TRUE(sampled.was_sampled());
  EXPECT_NEAR(length_of(sampled) / length_of(stream_through(later, {}).kernels.at(0)), 1, 0.03);
}

/// With the error that it reports, and within `share` anyway.
void expect_near_full_run(const std::string& extra, double share) {
  const KernelRecord sampled = stream_through(extra, {.samples = true}).kernels.at(0);
  const KernelRecord full = stream_through(extra, {}).kernels.at(0);
  ASSERT_TRUE(sampled.was_sampled());
  EXPECT_NEAR(length_of(sampled), length_of(full), seconds(sampled.sampling->error));
  EXPECT_NEAR(length_of(sampled) / length_of(full), 1, share);
  EXPECT_EQ(sampled.warp_instructions, full.warp_instructions);
}

TEST(Sampling, ABlockThatRunsLongIsTimedBesideTheOthers) {
  // It ends long after the others, or among them.
  for (const char* turns : {"0x20000", "0x2000"}) {
    expect_near_full_run(
        fmt::format(
            "ISETP.NE.AND P0, PT, R1, 0x320, PT\n@P0 BRA $done\nagain:\nIADD3 R5, R5, 0x1, RZ\n"
            "ISETP.LT.U32.AND P0, PT, R5, {}, PT\n@P0 BRA $again\ndone:",
            turns),
        0.05);
  }
}

TEST(Sampling, BankConflictsOfLaterBlocksAreTimed) {
  std::string conflicts =
      "S2R R5, SR_LANEID\nISETP.LT.U32.AND P0, PT, R1, 0x320, PT\nMOV R6, 0x80\n@P0 MOV R6, "
      "0x4\nIMAD R5, R5, R6, RZ\n";
  for (int load = 0; load < 24; ++load) {
    conflicts += "LDS R6, [R5]\n";
  }
  expect_near_full_run(conflicts, 0.05);
}

TEST(Sampling, LaunchesThatRepeatAreLeftOutUntilTheyChange) {
  // Each thread adds one to its word, which takes longer from the twentieth time on.
  const isa::KernelListing listing = assemble(
      "S2R R0, SR_TID.X\nS2R R1, SR_CTAID.X\nIMAD R0, R1, 0x40, R0\nMOV R2, 0x4\nIMAD.WIDE.U32 R2, "
      "R0, R2, c[0x0][0x160]\nLDG.E R4, [R2.64]\n"
      "ISETP.LT.U32.AND P0, PT, R4, 0x14, PT\nMOV R6, 0x300\n@P0 MOV R6, 0x200\n"
      "again:\nIADD3 R5, R5, 0x1, RZ\nISETP.LT.U32.AND P0, PT, R5, R6, PT\n@P0 BRA $again\nIADD3 "
      "R4, R4, 0x1, RZ\nSTG.E [R2.64], R4\nEXIT");
  constexpr unsigned kLaunches = 30;
  const auto launches = [&](bool samples) {
    TestMachine machine(kSampledGpu, BackendKind::Sim, {.samples = samples});
    Driver& driver = machine.runtime();
    const KernelId kernel = machine.load(listing);
    const StreamId stream = driver.create_stream({});
    Words words(std::size_t{20} * kSampledThreads);
    const Address buffer = driver.allocate({}, 4_B * words.size());
    for (unsigned launch = 0; launch < kLaunches; ++launch) {
      driver.launch_with(stream, kernel, {{20}, {kSampledThreads}}, buffer);
    }
    driver.copy(stream, Address::of(words.data()), buffer, 4_B * words.size());
    driver.synchronize(stream);
    EXPECT_THAT(words, testing::Each(kLaunches));
    return machine.activity().kernels;
  };
  const auto full = launches(false);
  const auto sampled = launches(true);
  EXPECT_GT(std::ranges::count_if(sampled, &KernelRecord::was_sampled), kLaunches / 2);
  EXPECT_FALSE(sampled.at(20).was_sampled()) << "the first that runs longer";
  for (unsigned launch = 0; launch < kLaunches; ++launch) {
    EXPECT_NEAR(length_of(sampled.at(launch)) / length_of(full.at(launch)), 1, 0.02) << launch;
  }
}

LaunchHistory::Timed launch_of(std::int64_t cycles) {
  return {.work = {Cycles{cycles}, 1, 1, {}}, .demand = {.instructions = 1e6}, .reuse = 0};
}

/// How many launches go untimed in a row.
unsigned stretch_of(LaunchHistory& history, double renewed) {
  unsigned count = 0;
  for (; history.guide(); ++count) {
    history.note_untimed(renewed);
  }
  return count;
}

TEST(LaunchHistory, StretchesGrowUnlessTheyRenewTheL2AndACheckTellsTheirError) {
  LaunchHistory history;
  history.note_timed(launch_of(1000));
  for (const unsigned expected : {8U, 16U, 32U, 64U, 64U}) {
    EXPECT_EQ(history.note_timed(launch_of(1000)), 0_cycles);
    EXPECT_EQ(stretch_of(history, 0), expected);
  }
  history.note_timed(launch_of(1000));
  EXPECT_EQ(stretch_of(history, 0.01), 13U);
  EXPECT_EQ(history.note_timed(launch_of(1500)), Cycles{13} * 500);
  EXPECT_FALSE(history.guide());
}

TEST(LaunchHistory, TimesThatHaveVariedMustAgreeForLonger) {
  LaunchHistory history;
  for (const int cycles : {1000, 1500, 1200, 1700, 1700, 1700}) {
    history.note_timed(launch_of(cycles));
    EXPECT_FALSE(history.guide());
  }
  history.note_timed(launch_of(1700));
  EXPECT_TRUE(history.guide());
}

/// Launches a kernel with one argument after another, and holds each sampled time to the full one.
void expect_launches_near_full_run(
    const std::string& code, unsigned blocks,
    const std::function<std::vector<Address>(Driver&)>& make_arguments) {
  const auto launches = [&](bool samples) {
    TestMachine machine({"gpus=1", "gpu.sms=2", "gpu.dram.bandwidth=2GB/s"}, BackendKind::Sim,
                        {.samples = samples});
    Driver& driver = machine.runtime();
    const KernelId kernel = machine.load(assemble(code));
    const StreamId stream = driver.create_stream({});
    for (const Address argument : make_arguments(driver)) {
      driver.launch_with(stream, kernel, {{blocks}, {kSampledThreads}}, argument);
    }
    driver.synchronize(stream);
    return machine.activity().kernels;
  };
  const auto full = launches(false);
  const auto sampled = launches(true);
  EXPECT_TRUE(sampled.at(4).was_sampled());
  EXPECT_GT(length_of(full.back()) / length_of(full.at(4)), 1.3);
  for (std::size_t launch = 0; launch < full.size(); ++launch) {
    EXPECT_NEAR(length_of(sampled.at(launch)) / length_of(full.at(launch)), 1, 0.05) << launch;
  }
}

TEST(SlowSampling, ALaunchIsTimedIfItsMemoryIsColdOrFarAway) {
  constexpr unsigned kBlocks = 4000;
  constexpr Bytes kSize = 4_B * kBlocks * kSampledThreads;
  for (const bool is_pinned : {false, true}) {
    expect_launches_near_full_run(
        "S2R R0, SR_TID.X\nS2R R1, SR_CTAID.X\nIMAD R0, R1, 0x40, R0\nMOV R2, 0x4\nIMAD.WIDE.U32 "
        "R2, R0, R2, c[0x0][0x160]\nLDG.E R4, [R2.64]\nEXIT",
        kBlocks, [&](Driver& driver) {
          std::vector arguments(5, driver.allocate({}, kSize));
          arguments.push_back(is_pinned ? Address::of(driver.allocate_pinned(kSize).data())
                                        : driver.allocate({}, kSize));
          return arguments;
        });
  }
}

TEST(Sampling, ALaunchIsTimedIfAsManyInstructionsUseASlowerPipe) {
  const auto loop = [](const char* name, const char* arithmetic) {
    return fmt::format(
        "{0}:\n{1}\nIADD3 R5, R5, 0x1, RZ\nISETP.LT.U32.AND P0, PT, R5, 0x200, PT\n@P0 BRA "
        "${0}\nEXIT\n",
        name, arithmetic);
  };
  expect_launches_near_full_run("ISETP.NE.AND P0, PT, RZ, c[0x0][0x160], PT\n@P0 BRA $slow\n" +
                                    loop("fast", "FADD R6, R6, R6") +
                                    loop("slow", "DADD R6, R6, R6"),
                                20, [](Driver&) {
                                  std::vector<Address> arguments(5);
                                  arguments.emplace_back(1U);
                                  return arguments;
                                });
}

TEST(StoreLog, UndoingRestoresWhatOverlappingStoresFoundFirst) {
  AddressSpace memory(1);
  const Address start = window_of(GpuId{});
  const std::span bytes{memory.at(start), 1024};
  std::mt19937 random(5);
  std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
  const std::vector before(bytes.begin(), bytes.end());
  StoreLog log(memory, 1);
  for (int turn = 0; turn < 200; ++turn) {
    isa::MemoryAccess store{{},
                            static_cast<isa::LaneMask>(random() | 1),
                            static_cast<std::uint8_t>(1U << random() % 5)};
    const std::uint64_t stride = random() % 3;
    for (std::uint64_t item = random(); std::uint64_t & address : store.addresses) {
      address = start.value() + (item += stride) * store.bytes % bytes.size();
    }
    log.note(store);
    isa::for_each_bit(store.lanes, [&](unsigned lane) {
      std::memset(memory.at(Address{store.addresses[lane]}), turn, store.bytes);
    });
  }
  ASSERT_FALSE(std::ranges::equal(bytes, before));
  log.undo();
  EXPECT_TRUE(std::ranges::equal(bytes, before));
}

TEST(Sampling, KernelsThatCanSynchroniseOrAreSmallAreTimedInFull) {
  const auto obstacle = [](const std::string& extra, unsigned blocks = kSampledBlocks / 2) {
    const KernelRecord kernel = stream_through(extra, {.samples = true}, blocks).kernels.at(0);
    EXPECT_EQ(kernel.was_sampled(), kernel.sampling->obstacle.empty());
    return kernel.sampling->obstacle;
  };
  EXPECT_EQ(obstacle(""), "");
  for (const char* code : {"@!PT RED.E.ADD.STRONG.GPU [R2.64], RZ", "MEMBAR.SC.GPU",
                           "LDG.E.STRONG.SYS R5, [R2.64]", "CS2R.32 R5, SR_CLOCKLO"}) {
    EXPECT_THAT(obstacle(code), HasSubstr("synchronise")) << code;
  }
  EXPECT_THAT(obstacle("", 40), HasSubstr("steady state"));
}

TEST(Sampling, AKernelOfAnotherStreamWaitsForTheUntimedBlocks) {
  const auto follower_end = [](bool samples) {
    TestMachine machine(kSampledGpu, BackendKind::Sim, {.samples = samples});
    Driver& driver = machine.runtime();
    const KernelId kernel = machine.load(streaming_kernel());
    const std::array streams{driver.create_stream({}), driver.create_stream({})};
    for (const StreamId stream : streams) {
      driver.launch_with(stream, kernel,
                         {{stream == streams[0] ? kSampledBlocks : 1}, {kSampledThreads}},
                         driver.allocate({}, 4_B * kSampledBlocks * kSampledThreads));
    }
    for (const StreamId stream : streams) {
      driver.synchronize(stream);
    }
    const Activity activity = machine.activity();
    EXPECT_EQ(activity.kernels.at(0).was_sampled(), samples);
    return seconds(activity.kernels.at(1).when->end);
  };
  EXPECT_NEAR(follower_end(true) / follower_end(false), 1, 0.03);
}

TEST(Sampling, UntimedBlocksFaultAndMeetTheTimeLimit) {
  const std::string in_block_1000 = "ISETP.EQ.AND P0, PT, R1, 0x3e8, PT\n";
  EXPECT_THAT(error_of<KernelFault>([&] {
                stream_through(in_block_1000 + "@P0 LDG.E R5, [RZ.64]", {.samples = true});
              }),
              HasSubstr("block (1000, 0, 0)"));
  EXPECT_THAT(error_of<LimitError>([&] {
                stream_through(in_block_1000 + "again:\n@P0 BRA $again",
                               {.samples = true, .max_time = 2_ms});
              }),
              HasSubstr("--max-time"));
}

}  // namespace
}  // namespace weft::test
