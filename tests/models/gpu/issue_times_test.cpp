#include "models/gpu/sm/issue_times.h"

#include <random>

#include "tests/support/helpers.h"

namespace weft::test {
namespace {

TEST(IssueTimes, ItAgreesWithALoopOverTheWarps) {
  constexpr Cycles kOrigin{1'000'000};
  std::mt19937 random(9);
  const auto any_time = [&] {
    const Cycles near = kOrigin + Cycles{static_cast<int>(random() % 600) - 20};
    return std::array{near, near, near + 100'000_cycles, Cycles::never()}[random() % 4];
  };
  IssueTimes times(kOrigin);
  std::vector<std::pair<Cycles, Pipe>> warps;
  std::array<Cycles, kPipes> free{};
  for (int step = 0; step < 5000; ++step) {
    const auto pipe = static_cast<Pipe>(random() % kPipes);
    times.set_pipe(pipe, free[index_of(pipe)] = any_time());
    if (warps.size() == kMaxWarpsPerSm / kSubCores || (!warps.empty() && random() % 2 == 0)) {
      const auto rank = static_cast<unsigned>(random() % warps.size());
      warps.erase(warps.begin() + rank);
      times.remove(rank);
    } else {
      const auto& [ready, its_pipe] =
          warps.emplace_back(any_time(), static_cast<Pipe>(random() % kPipes));
      times.set_warp(static_cast<unsigned>(warps.size() - 1), ready, its_pipe);
    }
    const Cycles now = kOrigin + Cycles{static_cast<int>(random() % 600)};
    std::uint32_t due = 0;
    Cycles soonest = Cycles::never();
    for (std::size_t rank = 0; rank < warps.size(); ++rank) {
      const Cycles earliest =
          std::max({warps[rank].first, free[index_of(warps[rank].second)], kOrigin});
      due |= (earliest <= now ? 1U : 0U) << rank;
      soonest = std::min(soonest, earliest);
    }
    if (!warps.empty()) {
      const auto rank = static_cast<unsigned>(random() % warps.size());
      const Cycles held = std::max(now, free[index_of(pipe)]);
      IssueTimes changed = times;
      changed.set_warp(rank, Cycles::never(), pipe);
      changed.set_pipe(pipe, held);
      ASSERT_EQ(times.soonest_after(rank, pipe, held, warps.size()), changed.soonest(warps.size()))
          << step;
    }
    ASSERT_EQ(times.due_by(now, warps.size()), due) << step;
    if (times.reaches(soonest) || soonest == Cycles::never()) {
      ASSERT_EQ(times.soonest(warps.size()), soonest) << step;
    } else {
      ASSERT_LE(times.soonest(warps.size()), soonest) << step;
      ASSERT_FALSE(times.reaches(times.soonest(warps.size()))) << step;
    }
  }
}

}  // namespace
}  // namespace weft::test
