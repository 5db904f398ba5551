// A decoded instruction: what the executor and the timing model need, and no text.
#pragma once

#include <array>
#include <cstdint>

#include "sim/isa/lanes.h"

namespace weft::isa {

constexpr unsigned kInstructionBytes = 16;
constexpr unsigned kScoreboards = 6;
constexpr std::uint8_t kNoScoreboard = 7;

/// The compiler's scheduling orders, which the hardware follows instead of tracking registers.
struct ControlBits {
  std::uint8_t stall = 1;      ///< Cycles before the warp's next instruction may issue.
  bool yield = false;          ///< Whether the scheduler should prefer another warp next.
  std::uint8_t wait_mask = 0;  ///< Scoreboards that must be clear before this one issues.
  std::uint8_t read_scoreboard = kNoScoreboard;   ///< Held until the sources have been read.
  std::uint8_t write_scoreboard = kNoScoreboard;  ///< Held until the result has been written.

  friend bool operator==(const ControlBits&, const ControlBits&) = default;
};

/// The part of an SM that an instruction occupies. From Special on, scoreboards track its result.
enum class Unit : std::uint8_t {
  Alu,
  Multiply,
  MultiplyWide,
  Half,
  Uniform,
  Control,
  Special,
  Constant,
  Shared,
  Global,  ///< Local memory, fences and cache control take this path too.
};
constexpr unsigned kUnits = static_cast<unsigned>(Unit::Global) + 1;

enum class Operation : std::uint8_t {
  // Computed from registers alone, by `Instruction::compute`.
  Move,
  Select,
  Add,
  AddWithCarries,
  MultiplyAdd,
  MultiplyWide,
  Logic,
  Shift,
  ShiftAdd,
  Permute,
  Compare,
  PredicateLogic,
  // The rest need the warp.
  ReadSpecial,
  Load,
  Store,
  Atomic,
  Sleep,
  Fence,
  InvalidateL1,
  Nothing,
  Branch,
  Return,
  MarkConvergence,
  Converge,
  Yield,
  Barrier,
  Exit,
};

enum class Space : std::uint8_t { Global, Local, Shared, Constant };

/// How far an access or a fence must reach. Up to `Sm`, the L1 can serve it.
enum class Scope : std::uint8_t { Sm, Gpu, System };

enum class SpecialRegister : std::uint8_t {
  Zero,
  Lane,
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockX,
  BlockY,
  BlockZ,
  Clock,
};

/// Which outcomes make a comparison true.
enum Ordering : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4 };
enum class Combine : std::uint8_t { And, Or, Xor };

/// Index of a `Lanes` row in a warp's register file.
using Row = std::uint16_t;
/// Results that nobody wants go to the first rows: four, for a 128-bit load into RZ.
constexpr Row kDiscardRow = 0;
constexpr Row kFirstRegisterRow = 4;

/// A source. Immediates and constants are rows too, so that reading an operand never branches.
struct Operand {
  enum Table : std::uint8_t { kLiterals, kRegisters };
  enum Sign : std::uint8_t { kPlain, kInverted, kNegated };

  Row row = 0;  ///< Literal 0 is zero, so the default operand is RZ.
  Table table = kLiterals;
  Sign sign = kPlain;

  /// An adder sees `(value ^ flip()) + increment()`, untruncated: negating zero carries.
  [[nodiscard]] std::uint32_t flip() const { return sign == kPlain ? 0 : ~0U; }
  [[nodiscard]] std::uint32_t increment() const { return sign == kNegated ? 1 : 0; }
};

/// P0 to P6, UP0 to UP6, the constant true, and one for unwanted results.
constexpr std::uint8_t kFirstUniformPredicate = 7;
constexpr std::uint8_t kTruePredicate = 14;
constexpr std::uint8_t kDiscardPredicate = 15;
constexpr unsigned kPredicates = 16;

struct Predicate {
  std::uint8_t index = kTruePredicate;
  bool negated = false;
};
constexpr Predicate kFalse{kTruePredicate, true};

struct Modifiers {
  bool is_signed : 1 = false;
  bool left : 1 = false;      ///< Shift: to the left.
  bool wrap : 1 = false;      ///< Shift: take the distance modulo the width instead of clamping it.
  bool wide : 1 = false;      ///< Shift: 64 bits wide.
  bool high : 1 = false;      ///< Shift, ShiftAdd: use the upper word.
  bool extended : 1 = false;  ///< Compare: these are the upper words of 64-bit numbers.
  bool uniform : 1 = false;   ///< Runs once for the warp, on uniform registers.
};

class Registers;
struct Instruction;
using Compute = void (*)(Registers&, const Instruction&, LaneMask);

struct Instruction {
  Compute compute = nullptr;
  Operation operation = Operation::Nothing;
  Unit unit = Unit::Alu;
  ControlBits control;
  Modifiers modifiers;
  Predicate guard;

  Row result = kDiscardRow;  ///< Load, Store: the first data register.
  Row result_high = kDiscardRow;
  /// Atomic: the first register of the operand, and of the expected value.
  std::array<Row, 2> atomic_rows{kDiscardRow, kDiscardRow};
  std::array<std::uint8_t, 2> predicate_results{kDiscardPredicate, kDiscardPredicate};
  std::array<Operand, 4> sources{};
  std::array<Predicate, 3> predicates{kFalse, kFalse, kFalse};

  /// A truth table, shift distance, set of Orderings, constant bank, barrier, SpecialRegister or
  /// AtomicKind.
  std::uint8_t selector = 0;
  Combine combine = Combine::And;
  Space space = Space::Global;
  Scope scope = Scope::Sm;
  std::uint8_t access_bytes = 0;  ///< Per lane. Zero unless it is a load, a store or an atomic.
  std::uint8_t address_shift = 0;
  /// Load, Store: added to the address. Branch, Return: the index of the target.
  std::int32_t offset = 0;
};

}  // namespace weft::isa
