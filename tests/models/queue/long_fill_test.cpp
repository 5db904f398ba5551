// Memsets of many times the L2's size.
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

constexpr Bytes kLongFill = 96_MiB;

struct Filled {
  double seconds;
  double written_back;
  std::uint64_t misses_at_end;
};

/// Diagnosis has to see every line, so with it the whole memset goes in bursts.
Filled fill_long(
    bool in_bursts, const std::function<void(TestMachine&)>& meanwhile = [](auto&) {}) {
  TestMachine machine({"gpus=1", "gpu.l2.size=2MiB", "gpu.copy.engines=3", "gpu.copy.window=1MiB",
                       "pcie.rate=100GB/s"},
                      BackendKind::Sim, {.diagnoses = in_bursts});
  Driver& driver = machine.runtime();
  const StreamId stream = driver.create_stream({});
  const Address buffer = driver.allocate({}, kLongFill + 2_B);
  driver.fill(stream, buffer + 1_B, kLongFill, std::byte{7});
  meanwhile(machine);
  driver.synchronize(stream);
  std::vector<std::byte> bytes((kLongFill + 2_B).count());
  machine.memory().store_of(buffer).read(buffer, bytes);
  EXPECT_EQ(std::ranges::count(bytes, std::byte{7}), kLongFill.count());
  EXPECT_EQ(bytes.front() | bytes.back(), std::byte{});
  const Activity activity = machine.activity();
  const auto memset = std::ranges::find(activity.copies, true, &CopyRecord::is_memset);
  const std::uint64_t misses = machine.counter("l2.read_misses");
  driver.copy(stream, Address::of(bytes.data()), buffer + (kLongFill - 64_KiB), 32_KiB);
  driver.synchronize(stream);
  return {seconds(memset->when->length()),
          static_cast<double>(activity.counters.at("gpu0.dram.written_bytes")),
          machine.counter("l2.read_misses") - misses};
}

TEST(SlowLongFill, ItsTimeItsCountsAndTheL2AreAsIfAllHadGoneInBursts) {
  const Filled whole = fill_long(true);
  const Filled quick = fill_long(false);
  EXPECT_NE(quick.seconds, whole.seconds);
  EXPECT_NEAR(quick.seconds / whole.seconds, 1, 0.005);
  EXPECT_NEAR(quick.written_back / whole.written_back, 1, 0.005);
  EXPECT_EQ(quick.misses_at_end, 0U);
}

TEST(SlowLongFill, OtherWorkCompetesWithIt) {
  const auto copy_late = [](TestMachine& machine) {
    Driver& driver = machine.runtime();
    driver.perform(call::Sleep{200_us});
    const std::span<std::byte> host = driver.allocate_pinned(4_MiB);
    driver.copy(driver.create_stream({}), Address::of(host.data()), driver.allocate({}, 4_MiB),
                4_MiB);
  };
  const double beside = fill_long(false, copy_late).seconds;
  EXPECT_GT(beside, 1.02 * fill_long(false).seconds);
  // DRAM's queues have emptied meanwhile, which gains it 2 us.
  EXPECT_NEAR(beside / fill_long(true, copy_late).seconds, 1, 0.01);
}

}  // namespace
}  // namespace weft::test
