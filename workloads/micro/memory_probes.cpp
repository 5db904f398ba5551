#include <algorithm>
#include <numeric>
#include <random>

#include "workloads/micro/probes.h"

namespace weft::micro {
namespace {

constexpr Bytes kItemSize = 16_B;

/// Reads enough other data to push everything out of the L2.
class L2Flusher {
 public:
  explicit L2Flusher(Rig& rig)
      : rig_(rig),
        threads_(rig.device().sms * kMaxThreadsPerBlock),
        items_(round_up(static_cast<unsigned>(rig.device().l2 * 2 / kItemSize), 4 * threads_)),
        source_(rig.allocate(kItemSize * items_)),
        sums_(rig.allocate(4_B * threads_)) {}

  void flush() {
    rig_.launch("read_4", {{rig_.device().sms}, {kMaxThreadsPerBlock}},
                StreamArguments{source_.value(), sums_.value(), items_, 1});
  }

 private:
  Rig& rig_;
  unsigned threads_;
  unsigned items_;
  Address source_;
  Address sums_;
};

/// Checks the first thread's sum over items whose four words each hold the item's index.
void check_stream_sum(Rig& rig, Address sums, const StreamArguments& arguments, unsigned threads) {
  std::uint32_t expected = 0;
  for (std::uint32_t item = 0; item < arguments.items; item += threads) {
    expected += 4 * item * arguments.passes;
  }
  std::uint32_t actual = 0;
  rig.download(std::as_writable_bytes(std::span{&actual, 1}), sums);
  require_result("read", actual, expected);
}

}  // namespace

double load_latency(Rig& rig, Level level) {
  // A ring through lines in random order, which no prefetcher can follow. For DRAM they lie apart,
  // so that one fetch never brings the next.
  constexpr unsigned kTimedTurns = 32;
  const unsigned turns = level == Level::L1 ? 2 : kTimedTurns;  // For one way round.
  const std::size_t spacing = (level == Level::Dram ? 1024 : 128) / sizeof(std::uint64_t);
  std::vector<std::size_t> order(std::size_t{turns} * kUnroll);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(turns);
  for (std::size_t i = order.size() - 1; i > 1; --i) {
    std::swap(order[i], order[1 + random() % i]);
  }
  std::vector<std::uint64_t> ring(order.size() * spacing);
  const Address start = rig.allocate(8_B * ring.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    ring[order[i] * spacing] = (start + 8_B * spacing * order[(i + 1) % order.size()]).value();
  }
  rig.upload(start, std::as_bytes(std::span{ring}));

  std::optional<L2Flusher> flusher;
  if (level == Level::Dram) {
    flusher.emplace(rig);
  }
  return rig.median([&] {
    if (flusher) {
      flusher->flush();
    }
    return rig.cycles_per_step(level == Level::L1 ? "chase" : "chase_l2", 1,
                               rig.loop(start.value(), flusher ? 0 : turns, kTimedTurns),
                               kTimedTurns, start.value());
  });
}

double streaming_rate(Rig& rig, const Streaming& how) {
  const unsigned threads = how.blocks * how.threads;
  const Bytes l2 = rig.device().l2;
  const Bytes wanted = how.level == Level::Dram ? l2 * 3 : Bytes{l2.count() / 4};
  const unsigned items = round_up(static_cast<unsigned>(wanted / kItemSize), 4 * threads);
  const Address array = rig.allocate(kItemSize * items);
  const Address sums = rig.allocate(4_B * threads);
  rig.launch("write", {{rig.device().sms}, {kMaxThreadsPerBlock}},
             StreamArguments{0, array.value(), items, 1});

  constexpr std::array kKernels{"read_1", "read_4", "write"};
  const bool writes = how.kind == Streaming::kWrite;
  StreamArguments arguments{array.value(), writes ? array.value() : sums.value(), items, 0};
  const auto time_passes = [&](unsigned passes) {
    arguments.passes = passes;
    return rig.span([&] {
      rig.launch(kKernels.at(how.kind), {{how.blocks}, {how.threads}}, arguments);
    });
  };
  // The first pass replaces what the writes have left in the L2. Then the difference between a
  // long and a short run is the steady state.
  const unsigned more = how.level == Level::L2 && how.blocks > 1 ? 16 : 1;
  time_passes(1);
  const double rate = rig.median([&] {
    const Time longer = time_passes(1 + more);
    return static_cast<double>((kItemSize * items * more).count()) /
           seconds(longer - time_passes(1));
  });
  if (!writes) {
    check_stream_sum(rig, sums, arguments, threads);
  }
  return rate;
}

}  // namespace weft::micro
