// What the host passes to the kernels that share AES out by rounds, and to the persistent ones.
#pragma once

#include "workloads/aes/arguments.h"

namespace weft::aes {

constexpr unsigned kRelayThreads = kFusedThreads;
/// Every block has counts of its own, each in a line of its own.
constexpr unsigned kCountPitch = 128;

/// The rounds that one kernel does. Round 0 only adds the first key.
struct RoundRange {
  std::uint32_t first;
  std::uint32_t last;
};

struct CipherArguments {
  std::uint64_t table;  ///< As for the fused kernel.
  std::uint64_t text;   ///< Where the plaintext is, if this kernel needs it.
  Counter counter;      ///< Of the text's first block.
  std::uint32_t counter_mode;
  std::uint32_t rounds;
  RoundRange own;
  std::array<Columns, kMaxRounds + 1> keys;
};

/// A kernel's end of a ring of chunk-sized slots. Each end counts the chunks that it is done with.
struct RingEnd {
  std::uint64_t slots;
  std::uint64_t own_count;
  std::uint64_t other_count;  ///< With `waits`, its address for the wait unit.
};

struct RelayArguments {
  RingEnd in;
  RingEnd out;
  std::uint32_t first_count;  ///< What all counts have reached in earlier runs.
  std::uint32_t slots;
  std::uint32_t in_flight;  ///< Chunks that circle the stages together.
  std::uint32_t chunks;
  std::uint32_t chunk_blocks;
  std::uint32_t last_chunk_blocks;
  std::uint32_t waits;
  std::uint32_t sleep_nanoseconds;
  std::uint32_t acquires;  ///< These two are only ever false to show what goes wrong.
  std::uint32_t releases;
  CipherArguments cipher;
};

}  // namespace weft::aes
