// The readers on damaged input: chosen cases, and a little fuzzing on every run.
#include <random>

#include "tests/fuzz/readers.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

class Fuzzing : public testing::Test {
 protected:
  std::string seed_of(fuzz::Reader reader) {
    return *std::ranges::find(seeds, static_cast<char>(reader),
                              [](const std::string& seed) { return seed.front(); });
  }

  std::string message_of(const std::string& input) {
    return fuzz::try_input(input, folder.path()).value_or("");
  }

  Scratch folder;
  std::vector<std::string> seeds = fuzz::seeds(folder.path());
};

TEST_F(Fuzzing, TheSeedsAreSound) {
  for (const std::string& seed : seeds) {
    EXPECT_EQ(message_of(seed), "") << seed.front();
  }
}

TEST_F(Fuzzing, DamageIsRefusedWithItsPlace) {
  using enum fuzz::Reader;
  using namespace std::string_view_literals;
  const std::vector<std::tuple<fuzz::Reader, std::string_view, std::string_view, const char*>>
      cases{{Listing, ".pointer 8", ".pointer 9", "input.sm_89.sass:3: it ends at byte 17"},
            {Listing, "constant 0 8", "constant 9 8", "input.sm_89.sass:4: it ends at byte 17"},
            {Cubin, "\0\xbe\0"sv, "\0\x3e\0"sv, "byte 18: it is not code for a GPU"},
            {Cubin, ".symtab", ".symtax", "lacks .symtab"},
            {Cubin, "table\0"sv, "tables", "a name lies outside its table"},
            {Cubin, "\x2f\x08\0\0\0\0\0\x10\0"sv, "\x2f\x08\0\0\0\0\0\x10\x01"sv,
             "has 272 registers"},
            {Cubin, "/*0000*/ EXIT ;", "", "the disassembly of 'seed' does not match"},
            {Calls, "17 0 2 1 1", "17 0 3 1 1", "a launch has the wrong number of blocks"},
            {Calls, "17 0 2 1 1", "17 0 1 1 1", "a launch has the wrong number of blocks"},
            {Calls, "40 1 1 0", "72 1 1 0", "a record is cut short"},
            {Calls, "25 16 32", "25 16 8", "a copy's rows overlap"},
            {Calls, "19 0 6", "19 0 9", "a number is out of range"}};
  for (const auto& [reader, sound, damaged, message] : cases) {
    EXPECT_THAT(message_of(replaced(seed_of(reader), sound, damaged)),
                AllOf(HasSubstr(message), HasSubstr(reader == Listing ? ".sass:" : "byte ")));
  }
}

// try_input throws unless the input runs, or is refused with its place.
TEST_F(Fuzzing, DamagedSeedsRunOrAreRefused) {
  std::mt19937_64 random(1);
  for (const std::string& seed : seeds) {
    unsigned refused = 0;
    for (unsigned trial = 0; trial < 100; ++trial) {
      std::string input = seed;
      const std::size_t at = 1 + random() % (seed.size() - 1);
      if (trial % 4 == 0) {
        input.erase(at, 1 + random() % 16);
      } else {
        input[at] = trial % 2 == 0 ? seed[random() % seed.size()] : static_cast<char>(random());
      }
      refused += message_of(input).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 10U) << seed.front();
  }
}

}  // namespace
}  // namespace weft::test
