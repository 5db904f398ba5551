#include "models/queue/front_end.h"

#include "tests/support/helpers.h"

namespace weft::test {
namespace {

using Engine = FrontEnd::Engine;

/// Each of the first channels has two commands for the SMs.
FrontEnd with_channels(unsigned count) {
  FrontEnd front_end(
      {.poll = 1_us, .switch_latency = 10_us, .switch_hold = 100_us, .timed_wait = 1_ms});
  for (unsigned index = 0; index < count; ++index) {
    const unsigned channel = front_end.take_channel();
    front_end.expect({Engine::Sms, channel});
    front_end.expect({Engine::Sms, channel});
  }
  return front_end;
}

TEST(FrontEnd, TwoChannelsCostNothingAndEachFurtherOneMustBeLookedAt) {
  const auto delay = [](unsigned channels, unsigned channel, unsigned timed_waits = 0) {
    return with_channels(channels).fetch({Engine::Sms, channel}, 5_ms, timed_waits).start - 5_ms;
  };
  EXPECT_EQ(delay(2, 0), Time{});
  EXPECT_EQ(delay(2, 1, 3), Time{});
  EXPECT_EQ(delay(3, 1), Time{}) << "it has its fetcher to itself";
  EXPECT_EQ(delay(3, 0), 11_us);
  EXPECT_EQ(delay(8, 0), 12_us);
  EXPECT_EQ(delay(20, 0), 12_us) << "there are only eight channels";
  EXPECT_EQ(delay(3, 2, 2), 2011_us);
}

TEST(FrontEnd, ASwitchHoldsItsFetcherAndTheWayToTheSms) {
  FrontEnd front_end = with_channels(4);
  const auto start = [&](Engine engine, unsigned channel) {
    const FrontEnd::Seat seat{engine, channel};
    return front_end.pass_on(seat, front_end.fetch(seat, 5_ms, 0), {}) - 5_ms;
  };
  front_end.expect({Engine::Upload, 3});
  EXPECT_EQ(start(Engine::Sms, 0), 11_us);
  EXPECT_EQ(start(Engine::Sms, 1), 111_us);
  EXPECT_EQ(start(Engine::Upload, 3), Time{});
  EXPECT_EQ(front_end.fetch({Engine::Sms, 2}, 5_ms, 0).start - 5_ms, 122_us);
}

TEST(FrontEnd, AQueueTakesTheFirstChannelThatIsFree) {
  FrontEnd front_end = with_channels(3);
  front_end.release_channel(1);
  EXPECT_EQ(front_end.take_channel(), 1U);
  EXPECT_EQ(front_end.take_channel(), 3U);
}

}  // namespace
}  // namespace weft::test
