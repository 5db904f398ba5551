// What the host program passes to its kernels. Both compilers read this file.
#pragma once

#include <array>

#include "workloads/suite/common/global.h"

namespace weft::suite::collective {

constexpr unsigned kThreads = 512;
constexpr unsigned kMostRanks = 64;
/// The values of one access of a thread.
constexpr unsigned kQuad = 4;
/// The words of a line. Each flag has one to itself, and a piece is made of whole ones.
constexpr unsigned kLine = 32;

enum class Operation : unsigned { AllReduce, AllGather, ReduceScatter, AllToAll };

/// Each block of a rank has this many flags.
constexpr unsigned flags_for(unsigned ranks) { return 2 * ranks; }

/// An array has a piece for each rank. Where a rank holds only its own, the index is the same.
struct Arguments {
  Global<float> input;
  Global<float> output;
  /// Of each rank: where the others put pieces for it, and the flags that say that they have.
  std::array<Global<unsigned>, kMostRanks> inboxes;
  unsigned first_place;  ///< The word of an inbox at which this turn's pieces begin.
  Operation operation;
  unsigned rank;
  unsigned ranks;
  unsigned piece;    ///< Its values.
  unsigned stretch;  ///< Those of each piece that a block looks after.
  unsigned turn;     ///< Counts the collectives, from 1. A flag is raised by storing it.
};

}  // namespace weft::suite::collective
