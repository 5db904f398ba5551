// A kernel's file, read into instruction streams without a machine.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <random>

#include "tests/sim/accel_sim/reader_fixture.h"

namespace weft::test {
namespace {

TEST(AccelSimFields, NumbersOfEveryLengthComeBack) {
  std::mt19937_64 random(2);
  for (unsigned trial = 0; trial < 1000; ++trial) {
    const std::int64_t number = static_cast<std::int64_t>(random()) >> trial % 64;
    const std::string text = fmt::format("{}{}", number, trial % 3 == 0 ? "" : " 12345678");
    ASSERT_EQ(static_cast<std::int64_t>(accel_sim::Fields(text).integer("one")), number);
  }
  for (const char* text : {"18446744073709551616", "12: 345678", "1/ 3456789", "- 12345678", ""}) {
    EXPECT_THAT(error_of([&] { accel_sim::Fields(text).integer("one"); }),
                HasSubstr("expected one"));
  }
}

/// Up to 31 differences and an immediate, between margins, and perhaps with one character changed.
std::string random_differences(std::mt19937_64& random, std::size_t count) {
  std::string text = std::string(accel_sim::kTextMargin - 1, '7') + ' ';
  const std::uint64_t most = std::array{10U, 1000U, 1'000'000U, 1'100'000U}[random() % 4];
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format("{}{} ", random() % 2 == 0 ? "-" : "", random() % most);
  }
  random() % 2 == 0 ? text.push_back('0') : text.pop_back();
  if (random() % 2 == 0) {
    text[accel_sim::kTextMargin + random() % (text.size() - accel_sim::kTextMargin)] =
        std::string_view("- \t/:x\xb1\0", 8)[random() % 8];
  }
  return text + std::string(accel_sim::kTextMargin, random() % 2 == 0 ? ' ' : '1');
}

TEST(AccelSimFields, EveryVectorTargetReadsDifferencesAsFieldsDoOrGivesUp) {
  std::mt19937_64 random(4);
  unsigned read = 0;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (unsigned trial = 0; trial < 1000 && !HasFailure(); ++trial) {
      std::vector<std::uint64_t> addresses(2 + random() % 31, random());
      const std::string padded = random_differences(random, addresses.size() - 1);
      const auto text = std::string_view(padded).substr(accel_sim::kTextMargin,
                                                        padded.size() - 2 * accel_sim::kTextMargin);
      const std::size_t length = accel_sim::difference_reader()(text, addresses);
      accel_sim::Fields fields(text.substr(0, length));
      for (std::size_t i = 1; length != 0 && i < addresses.size(); ++i) {
        EXPECT_EQ(addresses[i] - addresses[i - 1], fields.integer("one")) << text;
      }
      EXPECT_TRUE(length == 0 || length == text.size() || text[length] == ' ') << text;
      EXPECT_EQ(fields.rest(), "") << text;
      read += length != 0 ? 1 : 0;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GT(read, 400U);
}

// The warp is long enough to pass through the spool.
TEST_F(AccelSimReader, AnyAddressesComeBackInEveryMode) {
  std::mt19937_64 random(3);
  Strings lines;
  std::vector<std::vector<std::uint64_t>> wanted(2000);
  for (std::vector<std::uint64_t>& addresses : wanted) {
    const auto lanes = static_cast<isa::LaneMask>(random() % 2 == 0 ? random() | 1 : ~0U);
    const std::uint64_t mode = random() % 3;
    const std::uint64_t narrowing = 46 + random() % 12;
    auto gap = 4 * (static_cast<std::int64_t>(random() % 4096) - 2048);
    std::uint64_t address = 0x7f10'1000'0000 + 4 * (random() % 65536);
    std::string line = fmt::format("{:08x} 1 R0 LDG.E 1 R2 4 {} {:#x}", lanes, mode, address);
    addresses.push_back(address % (1U << 30));
    while (std::ssize(addresses) < std::popcount(lanes)) {
      gap = mode == 1 ? gap : 4 * (static_cast<std::int64_t>(random()) >> narrowing);
      address += static_cast<std::uint64_t>(gap);
      addresses.push_back(address % (1U << 30));
      line +=
          std::array{fmt::format(" {:#x}", address), std::string{}, fmt::format(" {}", gap)}[mode];
    }
    lines.push_back(mode == 1 ? fmt::format("{} {}", line, gap) : line);
  }
  const auto steps = read_lines(lines);
  ASSERT_EQ(steps.size(), lines.size() + 1);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    ASSERT_EQ(steps[index].addresses, wanted[index]) << lines[index];
  }
}

// Later warps are compared with an earlier one's text instead of being parsed.
TEST_F(AccelSimReader, AWarpReadsTheSameWhateverCameBefore) {
  std::mt19937_64 random(6);
  const auto random_warp = [&] {
    const auto seldom = [&](const char* usual, const char* rare) {
      return random() % 12 != 0 ? usual : rare;
    };
    const std::uint64_t window = random() % 12 != 0 ? kTracedShared : 0x7f10'0000'0000;
    return Strings{
        fmt::format("ffffffff 1 {} IADD3 1 R9 0", seldom("R2", "R20")),
        fmt::format("{} 1 R4 LD.E 1 R2 4 2 {:#x} {} -8", seldom("00000007", "00000070"),
                    window + 64 * (1 + random() % 9), 4 * (random() % 99999)),
        "00000000 1 R6 LDG.E 1 R2 4 1 0x0 0",
        "ffffffff 1 R8 LDC 1 R2 0",
        fmt::format("00000003 0 STG.E 2 R2 R4 4 {} 0x{:x}0 40", random() % 3, random() % 999),
        fmt::format("ffffffff 1 R5 IMAD 1 {} 0", seldom("R4", "R5")),
        seldom(kTracedExit, "0000ffff 0 EXIT 0 0")};
  };
  TracedKernel together{std::vector<Strings>(32)};
  std::string one_by_one;
  for (Strings& warp : together.warps) {
    warp = random_warp();
    one_by_one += description_of(TracedKernel{{warp}}.text());
  }
  together.blocks = 2;
  EXPECT_EQ(description_of(together.text()), one_by_one + one_by_one);
}

TEST_F(AccelSimReader, AMistakeInAWarpThatRepeatsAnotherGetsItsLine) {
  sample.blocks = 3;
  std::string text = sample.text();
  text.replace(text.rfind("-64"), 3, "-6x");
  EXPECT_THAT(error_of([&] { read(text); }), HasSubstr(":45: expected a difference"));
}

TEST_F(AccelSimReader, EveryVersionAndEncodingGivesTheSameSteps) {
  const std::string plain = sample.text();
  const std::string wanted = description_of(plain);
  EXPECT_THAT(wanted, AllOf(HasSubstr(" 0 8 16 24\n"), HasSubstr(" 256 192\n")));
  std::string from_windows = "\xef\xbb\xbf";
  for (const char c : plain) {
    from_windows += c == '\n' ? " \r\n\r\n" : std::string{c};
  }
  for (const std::string& text : {from_windows, plain.substr(0, plain.size() - 1), xz_of(plain),
                                  xz_of(plain.substr(0, 400)) + xz_of(plain.substr(400))}) {
    EXPECT_EQ(description_of(text), wanted);
  }
  for (sample.version = 3; sample.version <= 6; ++sample.version) {
    sample.has_line_numbers = sample.version == 4;
    EXPECT_EQ(description_of(sample.text()), wanted) << sample.version;
  }
}

TEST_F(AccelSimReader, TheOpcodeGivesTheSizeAndTheAddressTheSpace) {
  const auto load = [](std::string_view opcode, std::uint64_t address) {
    return fmt::format("00000001 1 R0 {} 1 R8 4 0 {:#x}", opcode, address);
  };
  const auto steps =
      read_lines({load("LD.E.128", kTracedShared + 32), load("LD.E.U8", kTracedLocal + 3),
                  load("LD.E.64.STRONG.SYS", 0x7f10'0000'0000), load("LDG.E.SYS", 0)});
  const auto kind = [&](std::size_t index) {
    const isa::Instruction& seen = steps[index].instruction;
    return std::tuple{seen.space, unsigned{seen.access_bytes}, seen.scope};
  };
  EXPECT_EQ(kind(0), std::tuple(isa::Space::Shared, 16U, isa::Scope::Sm));
  EXPECT_EQ(kind(1), std::tuple(isa::Space::Local, 1U, isa::Scope::Sm));
  EXPECT_EQ(kind(2), std::tuple(isa::Space::Global, 8U, isa::Scope::System));
  EXPECT_EQ(kind(3), std::tuple(isa::Space::Global, 4U, isa::Scope::Sm));
  EXPECT_THAT(steps[0].addresses, ElementsAre(32));
}

TEST_F(AccelSimReader, RegistersStandInForStallCounts) {
  std::vector<unsigned> stalls;
  for (const Seen& step :
       read_lines({"ffffffff 1 R0 IADD3 1 R9 0", "ffffffff 1 R1 IADD3 1 R9 0",
                   "ffffffff 1 R2 IADD3 1 R1 0", "ffffffff 1 R4 IMAD.WIDE 1 R2 0",
                   "ffffffff 0 ISETP.GE.AND 1 R5 0", "ffffffff 0 BRA 0 0"})) {
    stalls.push_back(step.instruction.control.stall);
  }
  EXPECT_THAT(stalls, ElementsAre(1, 4, 5, 5, 13, 5, 1));
}

TEST_F(AccelSimReader, OnlyTheFirstUseOfALoadWaitsForIt) {
  const auto steps =
      read_lines({"ffffffff 1 R4 LDG.E.128 1 R2 16 1 0x1000 16", "ffffffff 1 R0 IADD3 1 R8 0",
                  "ffffffff 1 R1 IADD3 1 R7 0", "ffffffff 1 R9 IADD3 1 R4 0"});
  const unsigned board = steps[0].instruction.control.write_scoreboard;
  ASSERT_LT(board, isa::kScoreboards);
  EXPECT_EQ(steps[1].instruction.control.wait_mask, 0);
  EXPECT_EQ(steps[2].instruction.control.wait_mask, 1U << board);
  EXPECT_EQ(steps[3].instruction.control.wait_mask, 0);
}

TEST_F(AccelSimReader, ADivergedWarpWaitsOnceAtEachBarrier) {
  const auto steps =
      read_lines({"0000ffff 0 BAR.SYNC 0 0", "ffff0000 0 BAR.SYNC 0 0", "ffffffff 0 BAR.SYNC 0 0"});
  EXPECT_EQ(steps[0].outcome, isa::Outcome::WaitsForBlock);
  EXPECT_EQ(steps[1].outcome, isa::Outcome::Continues);
  EXPECT_EQ(steps[2].outcome, isa::Outcome::WaitsForBlock);
}

TEST_F(AccelSimReader, AMalformedFileGetsItsLineAndCause) {
  const std::vector<Strings> edits{
      {"(2,1,1)", "(2,1)", ":2: expected x,y,z"},
      {"(64,1,1)", "(2048,1,1)", ":3: no GPU can launch"},
      {"-nregs = 32\n", "", ":10: the header lacks '-nregs'"},
      {"version = 5", "version = 7", ":9: this weftsim reads tracer versions 1 to 6, not '7'"},
      {"#BEGIN_TB\n", "0 0 0 0 0000 ffffffff 0 NOP 0 0\n", "post-traces-processing"},
      {"block = 0,0,0", "block = 2,0,0", ":12: block '2,0,0' lies outside"},
      {"block = 1,0,0", "block = 0,0,0", ":26: block '0,0,0' comes twice"},
      {"warp = 1", "warp = 0", ":20: warp 0 comes twice"},
      {"warp = 1", "warp = 2", ":20: expected a warp from 0 to 1"},
      {"insts = 5", "insts = 99999999999", ":20: expected instruction 6 of"},
      {"insts = 5", "insts = 4", ":19: expected 'warp = ...'"},
      {"S2R", "S2X", ":15: the opcode 'S2X' is not supported"},
      {"R2 S2R", "R256 S2R", ":15: expected a register from R0 to R255"},
      {"R2 S2R", "P8 S2R", ":15: expected a register from R0 to R255"},
      {"0000000f", "10000000f", ":16: expected a mask of 32 lanes"},
      {" 8 1 0x7f1000000000 8", " 0", ":16: the instruction accesses memory, but its width is 0"},
      {" 8 1 0x", " 8 3 0x", ":16: expected an address mode from 0 to 2, not '3'"},
      {"0x100 -64 0", "0x100", ":17: expected a difference for each active lane"},
      {"-64 0", "-64 0 0 7", ":17: expected the end of the line, not '7'"},
      {"traced", std::string((9_MiB).count(), 'x'), ":1: the line is longer than 8 MiB"},
      {"(2,1,1)", "(3,1,1)", ":38: expected #BEGIN_TB for block 3 of 3, but the file ends"},
      {"(2,1,1)", "(1,1,1)", ":25: expected the end of the file"}};
  for (const Strings& edit : edits) {
    EXPECT_THAT(error_of([&] { read(replaced(sample.text(), edit[0], edit[1])); }),
                AllOf(HasSubstr("k.traceg:"), HasSubstr(edit[2])));
  }
}

TEST_F(AccelSimReader, EveryTruncationIsRefused) {
  for (const std::string& whole : {sample.text(), xz_of(sample.text())}) {
    for (std::size_t length = 0; length + 1 < whole.size(); length += 3) {
      EXPECT_THAT(error_of([&] { read(whole.substr(0, length)); }), HasSubstr("k.traceg:"))
          << length;
    }
  }
}

}  // namespace
}  // namespace weft::test
