// Random accesses, advice and prefetches on random systems whose GPUs are too small.
#include <random>

#include "sim/os/worker_pool.h"
#include "tests/support/paged_machine.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

constexpr unsigned kWriters = 3;
constexpr Bytes kRow = 4_KiB;
constexpr std::size_t kRowWords = kRow.count() / 4;
constexpr std::size_t kRows = 1536;

/// Stores, and then adds to what it loads back, so a load that passes the store loses 1.
constexpr std::string_view kAddTwice =
    "LDG.E R4, [R2.64]\nIADD3 R4, R4, 0x1, RZ\nSTG.E [R2.64], R4\nLDG.E.STRONG.SYS R4, "
    "[R2.64]\nIADD3 R4, R4, "
    "0x1, RZ\nSTG.E [R2.64], R4";
constexpr std::string_view kAddAtomically = "MOV R4, 0x1\nRED.E.ADD.STRONG.SYS [R2.64], R4";

/// In the first line of each row, each GPU has a word of its own, and all add to the next one.
class RandomProgram {
 public:
  RandomProgram(unsigned seed, const Strings& settings, MachineOptions options = {})
      : dice_(seed), machine_(random_system() + settings, std::move(options)) {
    for (unsigned step = 0; step < 120; ++step) {
      take_step();
    }
    machine_.wait();
    machine_.runtime().keep_host_busy(100_ms);  // For the moves that nobody waits for.
  }

  [[nodiscard]] Activity activity() const { return machine_.activity(); }
  [[nodiscard]] bool has_all_writes() const {
    for (std::size_t row = 0; row < kRows; ++row) {
      if (!std::ranges::equal(expected_[row], words_.subspan(row * kRowWords, kWriters + 1))) {
        return false;
      }
    }
    return true;
  }

 private:
  unsigned below(std::size_t count) { return static_cast<unsigned>(dice_() % count); }
  std::string any_of(const Strings& choices) { return choices[below(choices.size())]; }

  Strings random_system() {
    return {"gpus=3", "gpu.dram.size=3MiB",
            "peer_access=" + any_of({"nvlink", "nvlink", "pcie", "none"}),
            "vm.placement=" +
                any_of({"on-touch", "first-touch", "access-counter", "duplicate", "interleave"}),
            "vm.small_page_size=" + any_of({"4KiB", "4KiB", "64KiB"}),
            "vm.eviction=" + any_of({"lru", "random"}), "vm.prefetch=" + any_of({"tree", "none"}),
            "vm.thrashing.moves=" + any_of({"0", "1"}), "vm.counters.threshold=4",
            "gpu.l2.remote_size=" + any_of({"0B", "64KiB"}),
            "coherence=" + any_of({"none", "directory"}),
            "directory.entries=" + any_of({"8", "4096"}),
            // A quick driver and slow links, so that pages move while accesses are under way.
            "queues.managed.fault_latency=10ns", "queues.managed.block_time=0ns",
            "nvlink.latency=" + any_of({"150ns", "30us"})};
  }

  void take_step() {
    const unsigned gpu = below(kWriters);
    // Mostly a few rows in each block, so that the GPUs meet.
    const bool is_wide = below(12) == 0;
    const std::size_t first = below(3) * (kRows / 3) + below(8);
    const std::size_t count = is_wide ? 400 : std::size_t{1} << below(5);
    const auto rows = words_.subspan(first * kRowWords, count * kRowWords);
    const Location place = below(4) == 0 ? Location{} : GpuId{below(kWriters)};
    const auto add = [&](unsigned column, unsigned amount) {
      for (std::size_t row = first; row < first + count; ++row) {
        expected_[row][column] += amount;
      }
      return Allocation{Address::of(&rows[column]), kRow * count};
    };
    switch (is_wide ? 0 : below(10)) {
      case 0:
      case 1:
        machine_.runtime().prefetch(machine_.stream(gpu), bytes_of(rows).start, kRow * count,
                                    place);
        break;
      case 2: machine_.advise(rows, static_cast<AdviceKind>(1 + below(6)), place); break;
      case 3: machine_.start(gpu, kAddAtomically, add(kWriters, 1), kRow); break;
      case 4: machine_.start(gpu, "LDG.E R4, [R2.64]", bytes_of(rows), kRow); break;
      case 5:
        machine_.wait();
        for (Allocation own = add(gpu, 1); own.size != 0_B;
             own = {own.start + kRow, own.size - kRow}) {
          ++*reinterpret_cast<std::uint32_t*>(own.start.host_pointer());
        }
        machine_.wait();
        break;
      default: machine_.start(gpu, kAddTwice, add(gpu, 2), kRow);
    }
  }

  std::mt19937 dice_;
  PagedMachine machine_;
  std::span<std::uint32_t> words_ = machine_.managed(kRow * kRows);
  std::vector<std::array<std::uint32_t, kWriters + 1>> expected_{kRows};
};

TEST(RandomPaging, LosesNoWriteAndTheLinksCarryWhatHasMoved) {
  PagingCounts all;
  for (unsigned seed = 0; seed < 12; ++seed) {
    const RandomProgram program(seed, {});
    const Activity activity = program.activity();
    EXPECT_TRUE(program.has_all_writes()) << "seed " << seed;
    Bytes sent;
    for (const LinkRecord& link : activity.links) {
      sent += link.from == "host" || link.from.starts_with("gpu") ? link.pages : 0_B;
    }
    // Between peers on PCIe, the host's root complex passes them on.
    for (const TrafficRecord& traffic : activity.traffic) {
      const bool passes_host =
          traffic.from && traffic.to && activity.links.size() == std::size_t{2} * kWriters;
      sent -= passes_host ? traffic.of_pages : 0_B;
    }
    EXPECT_EQ(sent, activity.paging->counts.migrated) << "seed " << seed;
    all += activity.paging->counts;
  }
  EXPECT_THAT((std::array{all.evictions, all.duplications, all.collapses, all.remote.count()}),
              testing::Each(testing::Gt(50U)));
}

TEST(SlowRandomPaging, RepeatsWithAnyWindowAndAnyThreads) {
  for (unsigned seed = 20; seed < 24; ++seed) {
    const auto outcome = [seed](const char* window, unsigned threads) {
      const Activity activity =
          RandomProgram(seed, {window}, {.workers = std::make_shared<WorkerPool>(threads)})
              .activity();
      return std::pair{activity.duration, activity.counters};
    };
    EXPECT_EQ(outcome("gpu.run_ahead=1000", 1), outcome("gpu.run_ahead=7", 2)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace weft::test
