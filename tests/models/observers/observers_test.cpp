#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

using Event = Observer::Event;
using Stage = AccessEvent::Stage;

struct Witness final : Observer {
  explicit Witness(const std::vector<Event>& events) : Observer(events) {}

  void on_call(const CallEvent& event) override { launches += event.launch != nullptr ? 1 : 0; }
  void on_instruction(const InstructionEvent& event) override {
    pcs.push_back(event.launch.grid->kernel().pc_of(event.instruction));
    accessing += event.access != nullptr ? 1 : 0;
  }
  void on_issue(const IssueEvent& event) override { asked += event.global_bytes; }
  void on_access(const AccessEvent& event) override {
    EXPECT_GE(event.time, std::exchange(latest, event.time));
    accesses.emplace_back(event.stage, event.kind);
  }
  void on_packet(const PacketEvent& event) override {
    carried[std::string(event.to)] += event.data;
  }
  void on_command(const CommandEvent& event) override {
    commands.push_back(event.grid != nullptr ? event.grid->kernel().name() : "other");
  }
  void on_run_start(Time /*now*/) override {
    accesses.clear();
    commands.clear();
  }
  void report(Activity& activity) const override { activity.tables = tables; }

  unsigned launches = 0;
  std::vector<std::uint32_t> pcs;
  unsigned accessing = 0;
  Bytes asked;
  Time latest;
  std::vector<std::pair<Stage, AccessKind>> accesses;
  std::map<std::string, Bytes> carried;
  Strings commands;
  std::vector<ResultTable> tables;
};

const std::vector<Event> kAllEvents{Event::Calls,    Event::Instructions, Event::Issues,
                                    Event::Accesses, Event::Packets,      Event::Commands};

Activity increment_under(const std::vector<Observer*>& observers,
                         BackendKind backend = BackendKind::Sim) {
  TestMachine machine({}, backend, {.observers = observers});
  EXPECT_EQ(machine.run("LDG.E R4, [R2.64]\nIADD3 R4, R4, 0x1, RZ\nSTG.E [R2.64], R4\nEXIT", 32,
                        Words(32)),
            Words(32, 1));
  return machine.activity();
}

TEST(Observers, SeeEachKindOfEventAndChangeNothing) {
  Witness witness(kAllEvents);
  const Activity watched = increment_under({&witness});
  EXPECT_EQ(witness.launches, 1U);
  EXPECT_THAT(witness.pcs, ElementsAre(0, 16, 32, 48, 64, 80, 96));
  EXPECT_EQ(witness.accessing, 2U);
  EXPECT_EQ(witness.asked, 256_B);
  using enum AccessKind;
  using Step = std::pair<Stage, AccessKind>;
  EXPECT_THAT(witness.accesses, ElementsAre(Step{Stage::Issue, Read}, Step{Stage::Effect, Read},
                                            Step{Stage::Delivery, Read}, Step{Stage::Issue, Write},
                                            Step{Stage::Effect, Write}, Step{Stage::Effect, Read}));
  EXPECT_EQ(witness.carried["host"], 128_B);
  EXPECT_THAT(witness.commands, ElementsAre("test", "other"));
  const Activity plain = increment_under({});
  EXPECT_EQ(watched.duration, plain.duration);
  EXPECT_EQ(watched.counters, plain.counters);
}

TEST(Observers, GetOnlyWhatTheyAskForAndTheSameInstructionsWithoutTiming) {
  Witness timed(kAllEvents);
  Witness narrow({Event::Calls});
  Witness untimed({Event::Instructions});
  increment_under({&timed, &narrow});
  increment_under({&untimed}, BackendKind::Functional);
  EXPECT_EQ(narrow.launches, 1U);
  EXPECT_TRUE(narrow.pcs.empty() && narrow.accesses.empty() && narrow.commands.empty());
  EXPECT_EQ(untimed.pcs, timed.pcs);
}

TEST(Observers, ATableWithAShortRowIsRefused) {
  Witness witness({});
  witness.tables = {{"Mine", {"a", "b"}, {{1.0}}}};
  EXPECT_THAT(error_of([&] { increment_under({&witness}); }), HasSubstr("'Mine' has 2 columns"));
}

}  // namespace
}  // namespace weft::test
