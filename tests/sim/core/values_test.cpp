#include <random>

#include "sim/core/statistics.h"
#include "sim/core/text.h"
#include "sim/core/value_text.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

TEST(ValueText, ReadsSizesAsPeopleTypeThem) {
  for (const char* text : {"32MiB", "32 MiB", " 32  mib ", "0.03125 GiB", "33554432",
                           "33,554,432 B", "0x2000000", "32_768 KiB", "32\u00a0MiB"}) {
    EXPECT_EQ(parse<Bytes>(text), 32_MiB) << text;
  }
  EXPECT_EQ(parse<Bytes>("2 MB"), Bytes{2'000'000});
}

TEST(ValueText, ReadsOtherQuantities) {
  EXPECT_EQ(parse<Time>("2.5 \u00b5s"), 2500_ns);
  EXPECT_EQ(parse<Time>("0"), 0_ps);
  EXPECT_EQ(parse<Frequency>("2.805GHz"), 2805_MHz);
  EXPECT_EQ(parse<Bandwidth>("274.5 GB/s"), 274'500_MBps);
  EXPECT_EQ(parse<Cycles>("30"), parse<Cycles>("30 cycles"));
  EXPECT_EQ(parse<unsigned>("1e6"), 1'000'000U);
  EXPECT_EQ(parse<unsigned>("010"), 10U);
  EXPECT_EQ(parse<std::uint64_t>("18446744073709551615"), ~std::uint64_t{0});
}

TEST(ValueText, SaysWhatIsWrong) {
  EXPECT_THAT(error_of([] { parse<unsigned>("18x7"); }), HasSubstr("'18x7' is not a number"));
  EXPECT_THAT(error_of([] { parse<unsigned>("1,5"); }), HasSubstr("not a number"));
  EXPECT_THAT(error_of([] { parse<unsigned>("2.5"); }), HasSubstr("fraction"));
  EXPECT_THAT(error_of([] { parse<unsigned>("-1"); }), HasSubstr("negative"));
  EXPECT_THAT(error_of([] { parse<unsigned>("4294967296"); }), HasSubstr("too large"));
  EXPECT_THAT(error_of([] { parse<Bytes>("32 MHz"); }),
              AllOf(HasSubstr("wrong unit"), HasSubstr("MiB")));
  EXPECT_THAT(error_of([] { parse<Time>("5"); }), HasSubstr("no unit"));
}

TEST(ValueText, TakesNoBitsForBytes) {
  for (const char* rate :
       {"16 Gb/s", "16gb/s", "16 Gb/S", "16 gib/s", "16 b/s", "16 Gbps", "16 Gbit/s"}) {
    EXPECT_THAT(error_of([&] { parse<Bandwidth>(rate); }), HasSubstr("bits")) << rate;
  }
  for (const char* size : {"16 Gbit", "16 kbit"}) {
    EXPECT_THAT(error_of([&] { parse<Bytes>(size); }), HasSubstr("bits")) << size;
  }
  EXPECT_EQ(parse<Bandwidth>("16 gB/S"), 16_GBps);
}

TEST(Units, ATimeThatIsTooLongToCountNeverComes) {
  EXPECT_EQ(16_GiB / Bandwidth{1'000}, Time::never());
  EXPECT_EQ(Clock(1_MHz).time_of(Cycles::never()), Time::never());
}

TEST(ValueText, ExactTextReadsBack) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 300; ++i) {
    const std::uint64_t count = (random() >> (24 + random() % 40)) * (i % 2 == 0 ? 1024 : 1000);
    EXPECT_EQ(parse<Bytes>(exact(Bytes{count})), Bytes{count});
    EXPECT_EQ(parse<Bandwidth>(exact(Bandwidth{count})), Bandwidth{count});
    const Time time{static_cast<std::int64_t>(count)};
    EXPECT_EQ(parse<Time>(exact(time)), time);
  }
}

TEST(Clock, CyclesAndTimeNeverDrift) {
  const Clock clock(2805_MHz);
  for (const std::int64_t count : {0L, 1L, 2L, 999L, 123'456'789'012L}) {
    EXPECT_EQ(clock.cycle_at(clock.time_of(Cycles{count})), Cycles{count});
    EXPECT_EQ(clock.cycle_at(clock.time_of(Cycles{count}) + 1_ps), Cycles{count + 1});
  }
  EXPECT_EQ(clock.time_of(Cycles{2'805'000}), 1_ms);
}

TEST(Text, SuggestsTheNearestNameOrListsThem) {
  EXPECT_EQ(suggest("szie", {"size", "ways"}), "did you mean 'size'?");
  EXPECT_EQ(suggest("banana", {"size", "ways"}), "choose from: size, ways");
}

TEST(Text, HexIgnoresItsDecoration) {
  EXPECT_EQ(to_hex(from_hex("0x00 FF:1a")), "00ff1a");
  EXPECT_THAT(error_of([] { from_hex("0g"); }), HasSubstr("'g'"));
  EXPECT_THAT(error_of([] { from_hex("abc"); }), HasSubstr("3 hex digits"));
}

TEST(Statistics, QuantilesAndCorrelation) {
  EXPECT_DOUBLE_EQ(quantile({9, 1, 3, 5}, 0.5), 4);
  EXPECT_DOUBLE_EQ(quantile({7}, 0.75), 7);
  const std::vector<double> x{1, 2, 3};
  EXPECT_DOUBLE_EQ(*correlation(x, std::vector<double>{1, 3, 2}), 0.5);
  EXPECT_FALSE(correlation(x, std::vector<double>{4, 4, 4}));
}

}  // namespace
}  // namespace weft::test
