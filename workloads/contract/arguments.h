// What the contract's kernels and their host program share.
#pragma once

#include <cstdint>

namespace weft::contract {

constexpr unsigned kThreads = 64;
constexpr unsigned kLanes = 32;
/// Each warp has this many lines of its own, one after another, with a word for each lane.
constexpr unsigned kRows = 48;
constexpr unsigned kLocalWords = 8;

enum class Action : unsigned { Load, StrongLoad, Store, StoreByte, Add, UseLocal };

/// What a warp does in one step.
struct Move {
  Action action;
  unsigned row;
  std::uint32_t lanes;
};

/// Gives a warp its moves. They mostly go on to the next line, which is what parts will predict,
/// and then come back to change it.
class Walk {
 public:
  constexpr explicit Walk(std::uint32_t seed) : state_(seed * 0x9e3779b9U + 1) {}

  constexpr Move next() {
    constexpr unsigned kChoices = 12;
    const unsigned way = random() % 8;
    row_ = (way == 0 ? random() : row_ + (way == 1 ? kRows - 1 : 1)) % kRows;
    const unsigned choice = random() % kChoices;
    const unsigned some = 0xffU << random() % 4 * 8 | 1U << random() % kLanes;
    return {choice <= static_cast<unsigned>(Action::UseLocal) ? Action{choice} : Action::Load, row_,
            random() % 4 == 0 ? some : ~0U};
  }

 private:
  constexpr std::uint32_t random() {
    state_ = state_ * 1664525U + 1013904223U;
    return state_ >> 8;
  }

  std::uint32_t state_;
  unsigned row_ = 0;
};

constexpr std::uint32_t mix(std::uint32_t sum, std::uint32_t word) { return sum * 31 + word + 1; }

struct ScrambleArguments {
  std::uint64_t words;
  std::uint64_t sums;  ///< One for each thread, of all that it has read.
  std::uint32_t steps;
  std::uint32_t shift;  ///< Warp w works on the lines of warp w + shift.
};

struct RelayArguments {
  std::uint64_t boxes;  ///< One for each block, with a word for each thread.
  std::uint64_t turn;
  std::uint64_t turn_to_wait_on;
  std::uint32_t first_block;
  std::uint32_t blocks;  ///< Of all GPUs.
  std::uint32_t turns;
};

}  // namespace weft::contract
