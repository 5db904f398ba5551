// What an atomic operation does to one word, for whoever holds the memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::isa {

/// Up to 128 bits.
__extension__ using AtomicWord = unsigned __int128;

enum class AtomicKind : std::uint8_t {
  Add,
  Minimum,
  Maximum,
  Increment,  ///< Wraps to zero from the operand on.
  Decrement,  ///< Wraps to the operand from zero.
  And,
  Or,
  Xor,
  Exchange,
  CompareAndSwap,
  Count,     ///< Adds one.
  AddFloat,  ///< A single, whose subnormals count as zero, or a double.
  AddHalves,
  AddBfloats,
  Wait,  ///< Only reads. A wait unit holds the answer back until the word has reached the operand.
  AddUnflushed,  ///< Singles whose subnormals count, in bulk reductions and joining loads.
  AddSingles,    ///< Two or four, each as in `AddFloat`.
  LeastHalves,   ///< This and the next three pass over a NaN.
  GreatestHalves,
  LeastBfloats,
  GreatestBfloats,
};

/// A load from a multicast address may join the words of all its GPUs, as `kind` would, and change
/// none of them.
enum class Joining : std::uint8_t {
  None,
  InOwnType,
  InSingles  ///< Halves and bfloats are rounded only once, at the end.
};

struct AtomicOperation {
  AtomicKind kind = AtomicKind::Add;
  std::uint8_t bytes = 4;
  bool is_signed = false;
  Joining joins = Joining::None;
};

struct AtomicOperands {
  AtomicWord value = 0;
  AtomicWord expected = 0;  ///< For CompareAndSwap.
};

struct AtomicResult {
  AtomicWord old;
  bool changed;
};

AtomicResult apply(const AtomicOperation& operation, const AtomicOperands& operands,
                   std::byte* word);

}  // namespace weft::isa
