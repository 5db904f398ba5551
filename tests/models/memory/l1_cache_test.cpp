#include "models/memory/l1/l1_cache.h"
#include "tests/models/memory/fake_neighbour.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

class L1Owner final : public Clocked {
 public:
  L1Owner(const ModuleName& name, ClockDomain& domain)
      : Clocked(name, domain),
        port(*this, {}, PartChoice{Position::L1ToCrossbar}, {}, shop),
        cache(*this, {.merge_window = 20_cycles}, port) {
    cache.on_arrival = [](PendingLoad&) {};
  }

  PartShop shop;
  SmPort port;
  L1Cache cache;

 private:
  Cycles advance(Cycles /*end*/) override { return Cycles::never(); }
};

/// One lane reads and writes one word, and the test plays the L2.
class L1 : public testing::Test {
 protected:
  static constexpr LineAccess kPart{Address{0x1000}, 1, 1};

  L1() {
    owner.port.requests.bind(sent);
    simulation.run_for(1_ps);
  }

  /// Returns the register that the load fills.
  const std::uint32_t& load(bool strong = false) {
    PendingLoad& pending = loads.emplace_back();
    pending.begin(access_to(registers.emplace_back()));
    strong ? owner.cache.load_past(kPart, pending, {}) : owner.cache.load(kPart, pending, {});
    return registers.back()[0];
  }
  void store(std::uint32_t value) {
    registers.emplace_back()[0] = value;
    owner.cache.store(kPart, access_to(registers.back()), {});
  }
  /// Two lanes write this word of two sectors.
  void store_pair(unsigned word, Cycles when) {
    owner.cache.send_stores_held_until(when);
    registers.emplace_back().fill(word + 1);
    const std::uint64_t first = kPart.line.value() + std::uint64_t{4} * word;
    owner.cache.store({kPart.line, 0b11, 0b11},
                      {{first, first + kSectorBytes}, 0b11, 4, false, &registers.back()}, when);
  }
  void answer(std::size_t request, std::uint8_t value) {
    sent.requests.at(request)->data = {std::byte{value}};
    owner.port.replies.receive(100_cycles, {}, sent.requests[request]);
    owner.cache.take_reply();
  }
  static isa::MemoryAccess access_to(isa::Lanes& data) {
    return {{kPart.line.value()}, 1, 4, false, &data};
  }

  Simulation simulation;
  ClockDomain domain{"clock", 1000_MHz, 1_cycles};
  L1Owner owner{"sm", domain};
  RequestLog sent;
  std::deque<isa::Lanes> registers;
  std::deque<PendingLoad> loads;
};

TEST_F(L1, LoadsJoinAFillAndThenHitItsStaleCopy) {
  const auto& first = load();
  const auto& second = load();
  answer(0, 7);
  EXPECT_THAT((std::array{first, second, load()}), ElementsAre(7, 7, 7));
  EXPECT_EQ(sent.requests.size(), 1U);
}

TEST_F(L1, AStrongLoadGoesPastTheCopyAndDropsIt) {
  load();
  answer(0, 7);
  const auto& strong = load(true);
  answer(1, 8);
  const auto& weak = load();
  answer(2, 8);
  EXPECT_THAT((std::array{strong, weak}), ElementsAre(8, 8));
}

TEST_F(L1, AFillFromBeforeAStrongLoadIsNeitherKeptNorJoined) {
  const auto& before = load();
  load(true);
  const auto& after = load();
  answer(1, 8);
  answer(2, 8);
  answer(0, 7);
  EXPECT_THAT((std::array{before, after, load()}), ElementsAre(7, 8, 8));
}

TEST_F(L1, AFillFromBeforeTheCacheHasShrunkLandsInNoOtherLine) {
  constexpr std::uint64_t kInFlight = 128;
  const auto load_line = [&](std::uint64_t number) -> const std::uint32_t& {
    loads.emplace_back().begin(access_to(registers.emplace_back()));
    owner.cache.load({line_address(number), 1, 1}, loads.back(), {});
    return registers.back()[0];
  };
  for (std::uint64_t line = 0; line < kInFlight; ++line) {
    load_line(line);
  }
  owner.cache.give_to_shared(Bytes{L1Params{}.size.count() / 2});
  owner.cache.invalidate({});
  for (std::uint64_t line = kInFlight; line < 2 * kInFlight; ++line) {
    load_line(line);
    answer(line, 7);
  }
  for (std::uint64_t line = 0; line < kInFlight; ++line) {
    answer(line, 9);
  }
  for (std::uint64_t line = kInFlight; line < 2 * kInFlight; ++line) {
    ASSERT_EQ(load_line(line), 7U) << line;
  }
}

TEST_F(L1, AStoreWritesThroughAndUpdatesTheCopy) {
  load();
  answer(0, 7);
  store(9);
  EXPECT_EQ(load(), 9U);
  EXPECT_TRUE(sent.requests.at(1)->is_write());
  EXPECT_EQ(sent.requests[1]->data[0], std::byte{9});
}

TEST_F(L1, AFillFromBeforeAnInvalidationIsNeitherKeptNorJoined) {
  const auto& before = load();
  owner.cache.invalidate({});
  const auto& after = load();
  answer(1, 8);
  answer(0, 7);
  EXPECT_THAT((std::array{before, after, load()}), ElementsAre(7, 8, 8));
}

TEST_F(L1, AFillFromBeforeAStoreIsNeitherKeptNorJoined) {
  const auto& before = load();
  store(9);
  const auto& after = load();
  answer(2, 9);
  answer(0, 7);
  EXPECT_THAT((std::array{before, after, load()}), ElementsAre(7, 9, 9));
}

TEST_F(L1, AnAtomicDropsTheCopyAndReturnsWhatItFound) {
  load();
  answer(0, 7);
  isa::MemoryAccess access = access_to(registers.emplace_back());
  access.atomic_rows = {&registers.front(), &registers.front()};
  loads.emplace_back().begin(access);
  owner.cache.atomic(kPart, access, &loads.back(), {});
  sent.requests.at(1)->atomics->items.at(0).old = 40;
  answer(1, 0);
  EXPECT_EQ(registers.back()[0], 40U);
  EXPECT_EQ(owner.cache.stores().done(), 1U);
  load();
  EXPECT_EQ(sent.requests.size(), 3U);
}

TEST_F(L1, AfterAWaitNoCopyFromBeforeItsAnswerWillDo) {
  isa::MemoryAccess access = access_to(registers.emplace_back());
  access.atomic = {isa::AtomicKind::Wait};
  access.atomic_rows = {&registers.front(), &registers.front()};
  loads.emplace_back().begin(access);
  owner.cache.atomic(kPart, access, &loads.back(), {});
  load();
  const Cycles meanwhile = sent.requests.at(1)->fresh_since;
  answer(1, 7);
  answer(0, 0);
  load();
  EXPECT_GT(sent.requests.at(2)->fresh_since, meanwhile);
}

TEST_F(L1, StoresToALineMergeWhileEachFollowsWithinTheWindow) {
  store_pair(0, 0_cycles);
  store_pair(1, 15_cycles);
  store_pair(2, 30_cycles);
  store_pair(3, 60_cycles);
  owner.cache.send_stores_held_until(1000_cycles);
  EXPECT_THAT(sent.cycles, ElementsAre(50, 80));
  const MemoryRequest& merged = *sent.requests.at(0);
  EXPECT_THAT(merged.written.bounds(), testing::Pair(0, kSectorBytes + 12));
  EXPECT_THAT((std::array{merged.data[0], merged.data[4], merged.data[kSectorBytes + 8]}),
              ElementsAre(std::byte{1}, std::byte{2}, std::byte{3}));
  EXPECT_EQ(owner.cache.stores().sent(), 2U);
}

TEST_F(L1, BusyCyclesLengthenTheWindow) {
  store_pair(0, 0_cycles);
  owner.cache.close_turn({30_cycles}, 0_cycles);
  store_pair(1, 45_cycles);
  owner.cache.send_stores_held_until(1000_cycles);
  EXPECT_THAT(sent.cycles, ElementsAre(65));
}

TEST_F(L1, ALoadSendsItsLinesHeldStoreAhead) {
  store_pair(0, 0_cycles);
  EXPECT_TRUE(sent.requests.empty());
  load();
  ASSERT_EQ(sent.requests.size(), 2U);
  EXPECT_TRUE(sent.requests[0]->is_write());
  EXPECT_LT(sent.cycles[0], sent.cycles[1]);
}

TEST_F(L1, StoresAreDoneOnlyUpToTheOldestUnanswered) {
  store(1);
  store(2);
  answer(1, 0);
  EXPECT_EQ(owner.cache.stores().done(), 0U);
  answer(0, 0);
  EXPECT_EQ(owner.cache.stores().done(), 2U);
}

}  // namespace
}  // namespace weft::test
