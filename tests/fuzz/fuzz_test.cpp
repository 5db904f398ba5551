// What fuzzing has found, and a little of it on every run.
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
