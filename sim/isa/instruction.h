// A decoded instruction: what the executor and the timing model need, and no text.
#pragma once

#include <array>
#include <cstdint>

#include "sim/isa/lanes.h"
#include "sim/isa/matrix_form.h"
#include "sim/isa/number_format.h"
#include "sim/isa/operation.h"
#include "sim/isa/texture_form.h"
#include "sim/isa/unit.h"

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
  RankInCluster,
  SameLane,  ///< This and the next four are masks of lanes.
  LowerLanes,
  LowerOrSameLanes,
  HigherLanes,
  HigherOrSameLanes,
  SharedWindowHigh,
  SharedSize,
  Sm,
  WarpSlot,
  WarpSlots,
  BarrierResult,
  Clock,
  ClockHigh,
  Nanoseconds,
  NanosecondsHigh,
};

constexpr bool tells_time(SpecialRegister which) {
  return which == SpecialRegister::Clock || which == SpecialRegister::ClockHigh ||
         which == SpecialRegister::Nanoseconds || which == SpecialRegister::NanosecondsHigh;
}

/// What a barrier makes of its threads' predicates.
enum class Reduction : std::uint8_t { None, Count, All, Any };

/// Where the data of an access go. All but `Registers` are asynchronous copies.
enum class Destination : std::uint8_t {
  Registers,
  Shared,
  Cluster,  ///< The shared memory of any of its blocks, from registers.
  SharedInBulk,
  GlobalInBulk,
  ClusterInBulk,  ///< From the block's own shared memory.
};

enum Ordering : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
/// The set of those for which a comparison is true.
using Orderings = std::uint8_t;
enum class Combine : std::uint8_t { And, Or, Xor };

enum class PermuteMode : std::uint8_t {
  Forward,
  Backward,
  RepeatByte,
  ClampLeft,
  ClampRight,
  RepeatHalf,
};
enum class ShuffleMode : std::uint8_t { Index, Up, Down, Butterfly };
/// Which lanes must agree in a vote or a match.
enum class Quorum : std::uint8_t { All, Any, AllOrNone };

// These are defined beside the code that gives them their meaning.
enum class AtomicKind : std::uint8_t;
enum class BarrierAction : std::uint8_t;
enum class Meeting : std::uint8_t;
enum class SpecialFunction : std::uint8_t;

/// Index of a `Lanes` row in a warp's register file.
using Row = std::uint16_t;
/// Results that nobody wants go to the first rows: four, for a 128-bit load into RZ.
constexpr Row kDiscardRow = 0;
constexpr Row kFirstRegisterRow = 4;

/// A source. Immediates and constants are rows too, so that reading an operand never branches.
struct Operand {
  enum Table : std::uint8_t { kLiterals, kRegisters };
  /// Only floats have the last three, which are sets of flags.
  enum Sign : std::uint8_t {
    kPlain,
    kInverted,
    kNegated,
    kAbsolute = 4,
    kNegatedAbsolute = 6,
    kLowerHalfNegated = 8
  };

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
  bool left : 1 = false;  ///< Shift: to the left.
  bool wrap : 1 = false;  ///< A number of bits is taken modulo the width instead of clamped to it.
  bool wide : 1 = false;  ///< Shift: 64 bits wide.
  bool high : 1 = false;  ///< Shift, ShiftAdd: use the upper word.
  bool extended : 1 = false;          ///< Compare: these are the upper words of 64-bit numbers.
  bool uniform : 1 = false;           ///< Runs once for the warp, on uniform registers.
  bool uniform_results : 1 = false;   ///< Vote: every lane takes part, but the results are uniform.
  bool counts_from_left : 1 = false;  ///< FindLeadingOne: the top bit is number 0, not 31.
  bool upper_bytes : 1 = false;       ///< DotProduct: halves are multiplied by bytes 2 and 3.
  bool signed_bytes : 1 = false;      ///< DotProduct: the second source's bytes are signed.
  bool accumulates : 1 = false;       ///< ByteDifferences: they are added up.
  bool names_constant : 1 = false;    ///< A source lies at `address_offset` of `constant_bank`.

  bool halves : 1 = false;             ///< Works on the two halves of each register.
  bool needs_both_halves : 1 = false;  ///< FloatCompare: one outcome, true if it holds for both.
  bool flushes : 1 = false;            ///< Subnormal sources and results count as zero.
  bool saturates : 1 = false;          ///< A float result is clamped to the range from 0 to 1.
  bool rectifies : 1 = false;          ///< A negative result becomes zero.
  bool keeps_nan : 1 = false;          ///< FloatExtreme: a NaN is not passed over.
  bool nan_sets_top_bit : 1 = false;   ///< As an integer, a NaN is only the top bit, not zero.
  bool gives_one : 1 = false;          ///< FloatSet: true is 1.0, not all ones.

  bool generic : 1 = false;          ///< Some lanes' addresses may be shared or local, not global.
  bool moves_matrices : 1 = false;   ///< A lane names a row, which four lanes hold.
  bool fills : 1 = false;            ///< A copy fills up with zeros.
  bool reports_success : 1 = false;  ///< A compare-and-swap returns 1 or 0, not the old value.
  bool drops : 1 = false;            ///< Later phases of a barrier do not expect this arrival.
  bool follows_copies : 1 = false;   ///< An arrival waits for its warp's earlier copies.
  bool suspends : 1 = false;         ///< A test of a barrier may wait for the phase to end.
  bool spans_cluster : 1 = false;    ///< A copy is multicast; a query asks after any block of it.
  bool threads_in_upper_half : 1 = false;  ///< Barrier, Arrive: where the source has their count.
  bool joins : 1 = false;  ///< An atomic that only reads, from several GPUs; `wide`, in singles.

  bool is_unseen : 1 = false;  ///< No other warp could tell when it runs, and it closes no loop.
};

/// The bits of a source at which its lower and upper half start, or the one narrow number in it.
using Parts = std::array<std::uint8_t, 2>;
constexpr Parts kPartsInOrder{0, 16};
/// The upper word of a 64-bit float or integer function's source lies this much further on.
constexpr unsigned kUpperWords = 3;

/// How many registers an instruction reads from the even and from the odd bank.
using BankReads = std::array<std::uint8_t, 2>;

class Registers;
struct Instruction;
using Compute = void (*)(Registers&, const Instruction&, LaneMask);

/// A field that an operation has no use for keeps its default. The fields are in the order of how
/// often they are read, so that common instructions touch few of the host's cache lines.
struct Instruction {
  Compute compute = nullptr;
  Operation operation = Operation::Nothing;
  Unit unit = Unit::Alu;
  ControlBits control;
  Modifiers modifiers;
  Predicate guard;
  /// After another warp's instruction, and after its own warp's, which may have kept operands.
  std::array<BankReads, 2> bank_reads{};
  std::uint8_t access_bytes = 0;  ///< Per lane. Zero unless it is a load, a store or an atomic.

  Row result = kDiscardRow;  ///< The first register, if an access or a call fills several.
  Row result_high = kDiscardRow;
  std::array<std::uint8_t, 2> predicate_results{kDiscardPredicate, kDiscardPredicate};
  std::array<Operand, 2 * std::size_t{kUpperWords}> sources{};
  std::array<Predicate, 3> predicates{kFalse, kFalse, kFalse};

  std::uint8_t truth_table = 0;     ///< Bit `4a + 2b + c` is the result for the inputs a, b and c.
  std::uint8_t shift_distance = 0;  ///< In bits. Saturate, SaturateAndPack: a result's width.
  Orderings orderings = 0;
  Combine combine = Combine::And;  ///< FloatExtreme: with `Xor`, how the signs give its own.

  Space space = Space::Global;
  Scope scope = Scope::Sm;
  Destination destination = Destination::Registers;
  std::uint8_t address_shift = 0;  ///< Scales the lane's part of a shared address.
  Row stored = kDiscardRow;        ///< The first register of a store's data or an atomic's operand.
  std::int32_t address_offset = 0;

  /// The index of the instruction where lanes go on. JumpThroughRegister adds its source's bytes.
  std::uint32_t target = 0;
  std::uint8_t convergence_barrier = 0;
  SpecialRegister special_register = SpecialRegister::Zero;
  std::uint8_t constant_bank = 0;

  Format format = Format::U32;  ///< Of the result, where the operation has a choice.
  Format source_format = Format::U32;
  Rounding rounding = Rounding::NearestEven;
  std::int8_t scale = 0;  ///< FloatMultiply: the power of two that multiplies the product.
  std::array<Parts, 3> parts{kPartsInOrder, kPartsInOrder, kPartsInOrder};
  SpecialFunction special_function{};

  PermuteMode permute_mode = PermuteMode::Forward;
  ShuffleMode shuffle_mode = ShuffleMode::Index;
  Quorum quorum = Quorum::All;
  Meeting meeting{};
  Reduction reduction = Reduction::None;
  std::uint8_t first_packed_bit = 0;     ///< PackPredicates: where the first predicate goes.
  std::uint8_t unpacked_predicates = 0;  ///< UnpackPredicates: a bit for each that it writes.

  AtomicKind atomic_kind{};    ///< How an atomic, or a reduction over a warp, joins two words.
  Row expected = kDiscardRow;  ///< The first register of what a compare-and-swap expects.
  BarrierAction barrier_action{};
  Space queried_space = Space::Global;
  std::uint8_t group_scoreboard = 0;  ///< The one that its groups of copies hold.
  std::uint8_t groups_left = 0;       ///< For a wait: how many may still be under way.
  union {
    std::int32_t copy_offset = 0;  ///< A copy's shared address is this plus sources 4 and 5.
    /// Of a bulk copy; zero without a tensor map. With one, `stored` starts its other operands.
    std::uint8_t tile_dimensions;
    MatrixForm matrix;  ///< A conversion of bytes has their type as that of A.
    TextureForm texture;
  };

  /// Such a copy takes a step for each piece of up to 32 items, and repeats until the last.
  [[nodiscard]] bool is_bulk_copy() const { return destination >= Destination::SharedInBulk; }
};
static_assert(sizeof(Instruction) <= 112, "the executor slows down as instructions grow");

}  // namespace weft::isa
