// What the AES host program passes to its kernels. Both compilers read this file, so the two
// sides cannot disagree about a layout.
#pragma once

#include <array>
#include <cstdint>

namespace weft::aes {

constexpr unsigned kBlockBytes = 16;
constexpr unsigned kMaxRounds = 14;
constexpr unsigned kTableEntries = 256;
constexpr unsigned kStageThreads = 256;
constexpr unsigned kFusedThreads = 512;
/// Two tables, each with a copy in all 32 banks.
constexpr unsigned kTwoTablesBytes = sizeof(std::uint32_t) * 32 * kTableEntries * 2;

/// One AES block as four columns. Row 0 is each word's lowest byte, as in memory.
using Columns = std::array<std::uint32_t, 4>;

/// CTR mode's 128-bit big-endian counter, as two numbers.
struct Counter {
  std::uint64_t high;
  std::uint64_t low;
};

/// The blocks that a kernel transforms in place.
struct Chunk {
  std::uint64_t address;
  std::uint32_t blocks;
};

struct SubBytesArguments {
  Chunk state;
  std::uint64_t sbox;  ///< Address of the 256-byte S-box.
};

struct AddRoundKeyArguments {
  Chunk state;
  Columns key;
  Counter counter;             ///< The first block's counter.
  std::uint64_t text;          ///< Address of blocks to add as well (CTR's last step), or 0.
  std::uint32_t from_counter;  ///< Start from the counter instead of the state (CTR's first step).
};

struct FusedArguments {
  Chunk text;
  std::uint64_t table;  ///< Address of 256 words: MixColumns of the S-box entry in row 0.
  Counter counter;
  std::uint32_t rounds;
  std::uint32_t counter_mode;
  std::array<Columns, kMaxRounds + 1> keys;
};

}  // namespace weft::aes
