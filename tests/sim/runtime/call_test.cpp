#include <gtest/gtest.h>

#include <bit>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

/// Keeps only the bytes of each call, and passes none on until the program has made its last.
class Mailbox final : public Machine {
 public:
  explicit Mailbox(Machine& receiver) : receiver_(receiver) {}

  void perform(const Call& call, HostProgram& program) override {
    letters_.push_back(std::bit_cast<Letter>(call));
    sender_ = &program;
  }
  void deliver() {
    for (const Letter& letter : letters_) {
      receiver_.perform(std::bit_cast<Call>(letter), *sender_);
    }
  }

  [[nodiscard]] const SystemInfo& info() const override { return receiver_.info(); }
  isa::LoopWatch& watch() override { return receiver_.watch(); }
  WorkerPool& workers() override { return receiver_.workers(); }
  AddressSpace& memory() override { return receiver_.memory(); }
  [[nodiscard]] Time now() const override { return {}; }
  [[nodiscard]] bool has_reached(QueuePosition) const override { return false; }
  [[nodiscard]] std::optional<Time> recorded_time(QueuePosition) const override { return {}; }
  [[nodiscard]] Activity activity() const override { return {}; }

 private:
  using Letter = std::array<std::byte, sizeof(Call)>;

  Machine& receiver_;
  std::vector<Letter> letters_;
  HostProgram* sender_ = nullptr;
};

struct MailedRun {
  Time end;
  Activity activity;
  Words result;
  std::vector<CallbackId> callbacks;
};

/// Submits a command of every kind. Each word of the result has been incremented twice.
MailedRun run_every_command(BackendKind backend, bool through_bytes) {
  constexpr unsigned kWords = 64;
  constexpr Bytes kSize = 4_B * kWords;
  const Scratch folder;
  const std::string code = "LDG.E R4, [R2.64]\nIADD3 R4, R4, 0x1, RZ\nSTG.E [R2.64], R4\nEXIT";
  folder.write("increment.sm_89.sass",
               isa::to_text({"none", {assemble(std::string(kPrologue) + code)}}));
  CodeLibrary library(folder.path());
  const auto machine = make_machine(backend, test_system().system(), {});
  Mailbox mailbox(*machine);
  Driver driver(through_bytes ? mailbox : *machine, library);
  MailedRun run;
  driver.run_callbacks_with([&](CallbackId function) {
    run.callbacks.push_back(function);
    return run.callbacks.size() == 2;
  });

  const KernelId kernel = driver.load_kernel({}, "increment", "test");
  const StreamId first = driver.create_stream({});
  const StreamId second = driver.create_stream({});
  const EventId event = driver.create_event({});
  const Address device = driver.allocate({}, kSize);
  const Address managed = Address::of(driver.allocate_managed(kSize).data());
  const std::span<std::byte> pinned = driver.allocate_pinned(kSize);
  std::ranges::fill(pinned, std::byte{});
  run.result.resize(kWords);
  driver.begin_run();
  driver.copy(first, device, Address::of(pinned.data()), kSize);
  driver.launch_with(first, kernel, {{}, {kWords}}, device);
  driver.submit(first, CallbackCommand{CallbackId{7}});
  driver.record(first, event);
  driver.wait(second, event);
  driver.copy(second, managed, device, kSize);
  driver.launch_with(second, kernel, {{}, {kWords}}, managed);
  driver.copy(second, Address::of(run.result.data()), managed, kSize);
  driver.synchronize(second);
  mailbox.deliver();
  run.end = machine->now();
  run.activity = machine->activity();
  return run;
}

std::vector<Time> times_in(const MailedRun& run) {
  std::vector<Time> times{run.end};
  const auto add = [&](const auto& records) {
    for (const auto& record : records) {
      const Interval when = record.when.value_or(Interval{});
      times.insert(times.end(), {when.start, when.end});
    }
  };
  add(run.activity.kernels);
  add(run.activity.copies);
  return times;
}

TEST(Calls, GiveTheSameRunAfterTravellingAsBytes) {
  for (const BackendKind backend : {BackendKind::Sim, BackendKind::Functional}) {
    const MailedRun direct = run_every_command(backend, false);
    const MailedRun mailed = run_every_command(backend, true);
    EXPECT_GT(direct.end, Time{});
    EXPECT_EQ(times_in(mailed), times_in(direct));
    EXPECT_EQ(mailed.activity.counters, direct.activity.counters);
    EXPECT_EQ(mailed.result, Words(mailed.result.size(), 2));
    EXPECT_EQ(mailed.callbacks, std::vector(2, CallbackId{7}));
  }
}

}  // namespace
}  // namespace weft::test
