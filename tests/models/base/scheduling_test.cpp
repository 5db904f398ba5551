#include <random>

#include "models/base/agenda.h"
#include "models/base/clock_domain.h"
#include "models/base/serial_resource.h"
#include "models/base/throttle.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

TEST(Throttle, KeepsAFractionalRateWithoutDrift) {
  Throttle throttle(0.75);
  EXPECT_EQ(throttle.take(10_cycles, 1), 10_cycles);
  EXPECT_EQ(throttle.take(10_cycles, 399), 10_cycles);
  EXPECT_EQ(throttle.take(10_cycles, 1), 310_cycles);
  EXPECT_EQ(throttle.take(500_cycles, 1), 500_cycles);
}

TEST(Throttle, WorksAtAnyCycle) {
  Throttle throttle(0.75);
  const Cycles late = Cycles::never() - 1000_cycles;
  EXPECT_EQ(throttle.take(late, 3), late);
  EXPECT_EQ(throttle.take(late + 2_cycles, 1), late + 2_cycles);
  EXPECT_EQ(throttle.next_free(), late + 3_cycles);
}

TEST(Agenda, RunsActionsByTimeThenSourceAndThenIdles) {
  Simulation simulation;
  Agenda agenda;
  std::string order;
  agenda.at(5_ns, SourceId{2}, [&] { order += 'c'; });
  agenda.at(5_ns, SourceId{1}, [&] { order += 'b'; });
  agenda.at(1_ns, SourceId{9}, [&] { order += 'a'; });
  simulation.run_for(1_us);
  EXPECT_EQ(order, "abc");
  EXPECT_EQ(Simulation::next_event(), Time::never());
}

TEST(Agenda, KeepsItsOrderWhileActionsAddMore) {
  constexpr unsigned kActions = 2000;
  Simulation simulation;
  Agenda agenda;
  std::mt19937 random(4);
  std::vector<std::tuple<Time, SourceId, unsigned>> ran;
  unsigned added = 0;
  std::function<void()> add_some = [&] {
    for (unsigned i = 0; i < 2 && added < kActions; ++i) {
      const Time when = Simulation::now() + 1_ns * std::uniform_int_distribution{1, 50}(random);
      const auto source = static_cast<SourceId>(random() % 3);
      agenda.at(when, source, [&, when, source, sequence = added++] {
        add_some();
        EXPECT_EQ(Simulation::now(), when);
        ran.emplace_back(when, source, sequence);
      });
    }
  };
  add_some();
  simulation.run_for(1_ms);
  EXPECT_EQ(ran.size(), kActions);
  EXPECT_TRUE(std::ranges::is_sorted(ran));
}

TEST(Simulation, AnExceptionKeepsItsType) {
  Simulation simulation;
  Agenda agenda;
  agenda.at(1_ns, {}, [] { throw KernelFault("inside"); });
  EXPECT_EQ(error_of<KernelFault>([&] { simulation.run_for(1_us); }), "inside");
}

/// Returns each message to its partner, counted down.
class Player final : public Clocked {
 public:
  Player(const ModuleName& name, ClockDomain& domain) : Clocked(name, domain) {}

  Input<int> in{*this};
  Output<int> out{"out"};
  std::vector<std::int64_t> arrivals;

 private:
  Cycles advance(Cycles end) override {
    while (in.next_arrival() < end) {
      const Cycles cycle = in.next_arrival();
      arrivals.push_back(cycle.count());
      if (const int left = in.pop(); left > 0) {
        out->receive(cycle + 10_cycles, {}, left - 1);
      }
    }
    return in.next_arrival();
  }
};

std::vector<std::int64_t> rally(Cycles window) {
  Simulation simulation;
  ClockDomain domain("clock", 1000_MHz, window);
  Player first("first", domain);
  Player second("second", domain);
  first.out.bind(second.in);
  second.out.bind(first.in);
  first.in.receive(3_cycles, {}, 4);
  simulation.run_for(1_us);
  return first.arrivals;
}

TEST(ClockDomain, AnyWindowUpToTheLatencyIsExact) {
  EXPECT_THAT(rally(1_cycles), ElementsAre(3, 23, 43));
  EXPECT_THAT(rally(10_cycles), ElementsAre(3, 23, 43));
  EXPECT_THAT(error_of<std::logic_error>([] { rally(11_cycles); }), HasSubstr("run-ahead window"));
}

/// Works in every cycle, and throws its name in one.
class Faulty final : public Clocked {
 public:
  Faulty(const ModuleName& name, ClockDomain& domain, Cycles when)
      : Clocked(name, domain), when_(when) {}

  Input<int> start{*this};

 private:
  Cycles advance(Cycles end) override {
    if (end > when_) {
      throw KernelFault(basename());
    }
    return end;
  }

  Cycles when_;
};

TEST(ClockDomain, TheFirstMembersFaultWinsInEveryWindow) {
  for (const Cycles when : {5_cycles, 15_cycles, 25_cycles}) {
    Simulation simulation;
    ClockDomain domain("clock", 1000_MHz, 10_cycles);
    Faulty first("first", domain, when);
    Faulty second("second", domain, when);
    first.start.receive(1_cycles, {}, 0);
    second.start.receive(1_cycles, {}, 0);
    EXPECT_EQ(error_of<KernelFault>([&] { simulation.run_for(1_us); }), "first");
  }
}

TEST(SerialResource, OnlyUseWithoutGapsIsSustained) {
  using Use = SerialResource::Use;
  SerialResource wire(3_us);
  for (const Time ready : {0_us, 3_us, 6_us}) {
    wire.take(ready, 2_us);
  }
  EXPECT_EQ(wire.busy_so_far(Use::Any, 8_us), 6_us);
  EXPECT_EQ(wire.busy_so_far(Use::Sustained, 8_us), Time{});
  EXPECT_EQ(wire.take(7_us, 10_us).start, 8_us);
  EXPECT_EQ(wire.backlog(10_us), 8_us);
  EXPECT_EQ(wire.busy_so_far(Use::Any, 10_us), 8_us);
  EXPECT_EQ(wire.busy_so_far(Use::Sustained, 18_us), 9_us);
}

}  // namespace
}  // namespace weft::test
