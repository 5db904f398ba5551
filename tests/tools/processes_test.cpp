// The parts with which several processes share a machine, each alone.
#include <fcntl.h>

#include <random>
#include <thread>

#include "sim/memory/host_bytes.h"
#include "sim/os/channel.h"
#include "sim/os/child_process.h"
#include "sim/os/process_tree.h"
#include "tests/support/test_machine.h"
#include "tools/cuda/core/link/packet.h"
#include "tools/cuda/core/machine/turns.h"

namespace weft::test {
namespace {

using cuda::Turns;

/// Processes that are threads of the test. Each that has yet to end is on its way to a call.
class PlayedCompany final : public Turns::Company {
 public:
  explicit PlayedCompany(std::size_t processes) : left(processes) {}

  [[nodiscard]] Time now() const override { return time; }
  bool has_settled(const std::set<pid_t>& in_calls, bool /*is_first_look*/) override {
    return in_calls.size() >= left;
  }
  [[nodiscard]] Time next_waking(const std::set<pid_t>& /*in_calls*/) const override {
    return Time::never();
  }
  void note_call(pid_t /*process*/, bool /*is_unforeseen*/) override {}

  Time time;
  std::size_t left;
};

TEST(Turns, CallsEndInTheOrderOfSimulatedTimeAndThenOfProcesses) {
  constexpr pid_t kProcesses = 4;
  constexpr int kCalls = 30;
  Turns turns;
  PlayedCompany company(kProcesses);
  turns.keep(company);
  std::vector<std::pair<Time, pid_t>> ends;
  std::set<std::pair<Time, pid_t>> expected;
  std::vector<std::jthread> threads;
  std::mt19937 random(1);
  for (pid_t process = kProcesses; process > 0; --process) {
    std::vector<Time> lengths;
    for (Time clock; lengths.size() < kCalls; expected.emplace(clock += lengths.back(), process)) {
      lengths.push_back(1_us * static_cast<std::int64_t>(1 + random() % 4));
    }
    threads.emplace_back([&, process, lengths] {
      for (const Time& length : lengths) {
        turns.take({Turns::Purpose::Call, process});
        const Pause pause{[end = company.time + length] { return end; }, false};
        for (Time limit; (limit = turns.give_way(pause)) > company.time;) {
          company.time = limit;
        }
        ends.emplace_back(company.time, process);
        company.left -= &length == &lengths.back() ? 1 : 0;
        turns.unlock();
      }
    });
  }
  threads.clear();
  EXPECT_TRUE(std::ranges::equal(ends, expected));
}

TEST(Turns, ABlockedThreadLetsAnotherOfItsProcessInAndHearsOfItsFailure) {
  Turns turns;
  PlayedCompany company(1);
  turns.keep(company);
  std::vector<int> order;
  turns.take({Turns::Purpose::Call});
  std::jthread caller([&] {
    turns.take({Turns::Purpose::Call});
    order.push_back(2);
    turns.fail_waits(std::make_exception_ptr(InputError("failed")));
    turns.unlock();
  });
  while (!turns.has_caller()) {
  }
  EXPECT_EQ(turns.give_way({[] { return 1_us; }, false}), 1_us) << "not in the midst of a call";
  order.push_back(1);
  EXPECT_EQ(error_of([&] { turns.give_way({Time::never, true}); }), "failed");
  turns.unlock();
  EXPECT_THAT(order, ElementsAre(1, 2));
}

TEST(Packet, GivesBackWhatWasPut) {
  isa::Listing outline;
  outline.kernels.emplace_back().name = "add";
  outline.kernels.back().parameters = {{0, 8}, {8, 4}};
  outline.data.variables = {{"sum", isa::Variable::Kind::Managed, 256, 4}};
  const std::vector<Strings> lists{{}, {"", "one"}};
  cuda::Packet packet(cuda::Packet().put(std::string_view{"text"}, outline, 5_us, lists).bytes());
  EXPECT_EQ(packet.take<std::string>(), "text");
  const auto got = packet.take<isa::Listing>();
  EXPECT_EQ(got.kernels, outline.kernels);
  EXPECT_EQ(got.data, outline.data);
  EXPECT_EQ(packet.take<Time>(), 5_us);
  EXPECT_EQ(packet.take<std::vector<Strings>>(), lists);
}

TEST(Channel, CarriesMessagesAndFilesInAFolderWithALongName) {
  const Scratch scratch;
  const Path folder = scratch.path(std::string(150, 'x'));
  std::filesystem::create_directory(folder);
  const Descriptor listener = Channel::listen_in(folder);
  std::optional<Channel> near = Channel::connect_to(folder);
  const Channel far = Channel::accept(listener).value();
  EXPECT_EQ(far.peer(), ::getpid());
  const std::string large(1 << 20, 'l');
  std::jthread sender([&] {
    near->send(large);
    near->send({}, Descriptor(::open("/dev/null", O_RDONLY)));
    near.reset();
  });
  EXPECT_EQ(far.receive().value().bytes, large);
  EXPECT_TRUE(far.receive().value().file.is_open());
  EXPECT_FALSE(far.receive());
  EXPECT_TRUE(far.has_ended());
}

TEST(ProcessTree, FindsAChildAndTellsThatItWaits) {
  ProcessTree tree(::getpid());
  tree.grow();
  std::optional<ChildProcess> child;
  const pid_t id = child.emplace([] { return ::pause(); }).id();
  EXPECT_TRUE(tree.grow());
  EXPECT_EQ(tree.members().at(id), ::getpid());
  EXPECT_FALSE(tree.grow());
  while (threads_of(id, "").value().is_running) {
  }
  EXPECT_TRUE(threads_of(::getpid(), "").value().is_running);
  child.reset();
  EXPECT_FALSE(threads_of(id, ""));
}

TEST(BorrowedLine, GivesBackOnlyWhatWasWritten) {
  const Descriptor memory(::open("/proc/self/mem", O_RDWR));
  std::array<std::byte, 40> own{};
  own[39] = std::byte{3};
  BorrowedLine line(
      {in_process(memory.number(), Address::of(own.data())).host_pointer(), own.size()});
  EXPECT_EQ(line.bytes().back(), std::byte{3});
  std::ranges::fill(line.bytes(), std::byte{1});
  ByteMask written = ByteMask::of_range(4, 4);
  written.add(ByteMask::of_range(36, 8));
  line.give_back(written);
  EXPECT_EQ(std::ranges::count(own, std::byte{1}), 8);
  EXPECT_EQ(own[8], std::byte{0});
}

}  // namespace
}  // namespace weft::test
