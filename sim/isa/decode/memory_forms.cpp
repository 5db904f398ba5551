// How loads, stores, atomics, copies and fences are written.
#include "sim/isa/decode/forms.h"
#include "sim/isa/semantics/atomics.h"
#include "sim/isa/warp/memory_barrier.h"

namespace weft::isa {
namespace {

Scope take_scope(Statement& text) {
  return text.one_of<Scope>(
      {{"CTA", Scope::Sm}, {"SM", Scope::Sm}, {"GPU", Scope::Gpu}, {"SYS", Scope::System}});
}

void take_space(Statement& text, Instruction& out, Space space) {
  out.space = space;
  if (space == Space::Global) {
    text.require("E");
    // A device's register is read and written past all caches, as a strong access is.
    if (text.has("STRONG") || text.has("MMIO")) {
      out.scope = take_scope(text);
    }
  }
}

/// Hints change no result, and the caches do not follow them.
void take_cache_hints(Statement& text) {
  text.any_of<bool>({{"EF", true}, {"EL", true}, {"EU", true}, {"LU", true}, {"NA", true}});
  text.any_of<bool>({{"LTC64B", true}, {"LTC128B", true}, {"LTC256B", true}});
}

// d, [address]
template <Space From>
void decode_load(Statement& text, Instruction& out) {
  out.operation = Operation::Load;
  take_space(text, out, From);
  // Read-only data, and the last use of a spill, take the same way as any other weak load.
  if (From == Space::Global) {
    text.has("CONSTANT");
    take_cache_hints(text);
  } else if (From == Space::Local) {
    text.has("LU");
  }
  out.result = text.result(take_size(text, out));
  text.address(out);
}

// [address], a
template <Space To>
void decode_store(Statement& text, Instruction& out) {
  out.operation = Operation::Store;
  take_space(text, out, To);
  if (To == Space::Global) {
    take_cache_hints(text);
  }
  const unsigned registers = take_size(text, out);
  text.address(out);
  out.stored = text.result(registers);
}

void take_atomic_integer(Statement& text, Instruction& out) {
  const bool swaps =
      out.atomic_kind == AtomicKind::Exchange || out.atomic_kind == AtomicKind::CompareAndSwap;
  const bool signed_pair = text.has("S64");
  const bool is_pair = signed_pair || text.has(out.is_bulk_copy() ? "U64" : "64");
  out.modifiers.is_signed = signed_pair || text.has("S32");
  out.access_bytes = is_pair ? 8 : (swaps && text.has("128") ? 16 : 4);
}

struct AtomicFloats {
  Format format;
  std::uint8_t bytes;
};

/// Turns a sum, a minimum or a maximum into that of floats. Each of a vector's is on its own.
void take_atomic_floats(Statement& text, Instruction& out) {
  using enum AtomicKind;
  const auto [format, bytes] = text.one_of<AtomicFloats>({{"F64", {Format::F64, 8}},
                                                          {"F32", {Format::F32, 4}},
                                                          {"F32x2", {Format::F32, 8}},
                                                          {"F32x4", {Format::F32, 16}},
                                                          {"F16x2", {Format::F16, 4}},
                                                          {"F16x4", {Format::F16, 8}},
                                                          {"F16x8", {Format::F16, 16}},
                                                          {"BF16x2", {Format::Bf16, 4}},
                                                          {"BF16x4", {Format::Bf16, 8}},
                                                          {"BF16x8", {Format::Bf16, 16}}});
  const auto operation = static_cast<unsigned>(out.atomic_kind);
  out.access_bytes = bytes;
  if (format == Format::F16) {
    out.atomic_kind = std::array{AddHalves, LeastHalves, GreatestHalves}[operation];
  } else if (format == Format::Bf16) {
    out.atomic_kind = std::array{AddBfloats, LeastBfloats, GreatestBfloats}[operation];
  } else if (out.atomic_kind != Add) {
    Statement::refuse("singles and doubles can only be added");
  } else if (format == Format::F32 && out.modifiers.joins) {
    out.atomic_kind = AddUnflushed;
  } else if (format == Format::F32) {
    text.require("FTZ");
    out.atomic_kind = bytes == 4 ? AddFloat : AddSingles;
  } else {
    out.atomic_kind = AddFloat;
  }
}

/// The same for a bulk reduction, whose types are spelt differently.
void take_bulk_floats(Statement& text, Instruction& out) {
  using enum AtomicKind;
  if (out.atomic_kind != Add) {
    Statement::refuse("of floats, only sums are known in bulk");
  }
  out.atomic_kind = text.one_of<AtomicKind>(
      {{"F64", AddFloat}, {"F32", AddUnflushed}, {"F16", AddHalves}, {"BF16", AddBfloats}});
  out.access_bytes = out.atomic_kind == AddFloat ? 8 : 4;
}

/// Takes the operation and the type, and returns how many registers the data fills.
unsigned take_atomic_kind(Statement& text, Instruction& out) {
  using enum AtomicKind;
  out.modifiers.reports_success = text.has("CAST");
  if (out.modifiers.reports_success) {
    text.require("SPIN");
  }
  const auto kind = out.modifiers.reports_success
                        ? CompareAndSwap
                        : text.one_of<AtomicKind>({{"ADD", Add},
                                                   {"MIN", Minimum},
                                                   {"MAX", Maximum},
                                                   {"INC", Increment},
                                                   {"DEC", Decrement},
                                                   {"AND", And},
                                                   {"OR", Or},
                                                   {"XOR", Xor},
                                                   {"EXCH", Exchange},
                                                   {"CAS", CompareAndSwap}});
  out.operation = Operation::Atomic;
  out.atomic_kind = kind;
  // Only global memory has atomics on floats.
  if (kind <= Maximum && out.space == Space::Global && text.has("RN")) {
    out.is_bulk_copy() ? take_bulk_floats(text, out) : take_atomic_floats(text, out);
  } else {
    take_atomic_integer(text, out);
  }
  return out.access_bytes / 4;
}

// [address], [expected], operand
void take_atomic_operands(Statement& text, Instruction& out, unsigned registers) {
  text.address(out);
  if (out.atomic_kind == AtomicKind::CompareAndSwap) {
    out.expected = text.result(registers);
  }
  out.stored = text.result(registers);
}

// [it was done, d], and the above. A reduction is an atomic that returns nothing.
template <bool Returns>
void decode_atomic(Statement& text, Instruction& out) {
  take_space(text, out, Space::Global);
  const unsigned registers = take_atomic_kind(text, out);
  if (Returns) {
    out.predicate_results[0] = text.predicate_result();
    out.result = text.result(registers);
  }
  if (!out.modifiers.generic &&
      (out.predicate_results[0] != kDiscardPredicate || out.modifiers.reports_success)) {
    Statement::refuse("only a generic atomic can tell whether it was done");
  }
  take_atomic_operands(text, out, registers);
}

// d, [address]
void decode_joining_load(Statement& text, Instruction& out) {
  take_space(text, out, Space::Global);
  out.modifiers.joins = true;
  out.modifiers.wide = text.has("F32ADD");
  if (out.modifiers.wide) {
    text.require("RN");
    out.operation = Operation::Atomic;
    out.atomic_kind = AtomicKind::Add;
    take_atomic_floats(text, out);
  } else {
    text.has("32");
    take_atomic_kind(text, out);
  }
  out.result = text.result(out.access_bytes / 4);
  text.address(out);
}

// d, and as decode_atomic
void decode_shared_atomic(Statement& text, Instruction& out) {
  out.space = Space::Shared;
  if (text.has("ARRIVE")) {
    // the old state, [address]
    text.require("64");
    out.operation = Operation::UseMemoryBarrier;
    out.barrier_action = BarrierAction::ArriveBeforeSm90;
    out.access_bytes = 8;
    out.result = text.result(2);
    text.address(out);
  } else if (text.has("POPC")) {
    // RZ, [address]. Each lane adds one.
    text.require("INC");
    text.require("32");
    text.expect("RZ");
    out.operation = Operation::Atomic;
    out.atomic_kind = AtomicKind::Count;
    out.access_bytes = 4;
    text.address(out);
  } else {
    const unsigned registers = take_atomic_kind(text, out);
    out.result = text.result(registers);
    take_atomic_operands(text, out, registers);
  }
}

template <void (*Decode)(Statement&, Instruction&)>
void decode_generic(Statement& text, Instruction& out) {
  out.modifiers.generic = true;
  Decode(text, out);
}

// it lies there, RZ, [address]
void decode_query_space(Statement& text, Instruction& out) {
  text.require("E");
  out.operation = Operation::QuerySpace;
  out.modifiers.spans_cluster = text.has("D");
  out.queried_space =
      out.modifiers.spans_cluster
          ? Space::Shared
          : text.one_of<Space>({{"G", Space::Global}, {"L", Space::Local}, {"S", Space::Shared}});
  out.predicate_results[0] = text.predicate_result();
  text.expect("RZ");
  text.address(out);
}

// [shared address], [global address], [whether to read, or only to write zeros]
void decode_copy(Statement& text, Instruction& out) {
  out.operation = Operation::Load;
  out.destination = Destination::Shared;
  text.require("E");
  take_cache_hints(text);
  out.scope = text.has("BYPASS") ? Scope::Gpu : Scope::Sm;
  out.modifiers.fills = text.has("ZFILL");
  take_size(text, out);
  Instruction target;
  target.space = Space::Shared;
  text.address(target);
  if (out.access_bytes < 4 || target.address_shift != 0) {
    Statement::refuse("only copies of whole words, to an address that is not scaled, are known");
  }
  out.sources[4] = target.sources[0];
  out.sources[5] = target.sources[2];
  out.copy_offset = target.address_offset;
  text.address(out);
  take_condition(text, out);
}

// [an address and that of a barrier, as a pair], a
template <bool Reduces>
void decode_store_to_cluster(Statement& text, Instruction& out) {
  out.operation = Operation::Store;
  out.space = Space::Shared;
  out.destination = Destination::Cluster;
  const unsigned registers = Reduces ? take_atomic_kind(text, out) : take_size(text, out);
  text.strip_from_next(".64]", "[");
  std::tie(out.sources[0], out.sources[1]) = text.source_pair();
  out.stored = text.result(registers);
}

void take_bulk_direction(Statement& text, Instruction& out) {
  const bool to_shared = text.next_modifier<bool>({{"S", true}, {"G", false}});
  const bool from_shared = text.next_modifier<bool>({{"S", true}, {"G", false}});
  if (!to_shared && !from_shared) {
    Statement::refuse("one side of a bulk copy is shared memory");
  }
  const Destination of_write = to_shared ? Destination::ClusterInBulk : Destination::GlobalInBulk;
  out.destination = from_shared ? of_write : Destination::SharedInBulk;
  out.operation = from_shared ? Operation::Store : Operation::Load;
  out.space = to_shared && from_shared ? Space::Shared : Space::Global;
  out.scope = Scope::Gpu;
  out.tile_dimensions = 0;
}

// [target], [source], the size in 16 bytes below the blocks of a multicast, [cache hints]. A target
// in shared memory is a pair with the address of a barrier.
void take_bulk_operands(Statement& text, Instruction& out) {
  const auto take = [&](unsigned first, bool is_pair) {
    text.strip_from_next("]", "[");
    if (is_pair) {
      std::tie(out.sources[first], out.sources[first + 1]) = text.source_pair();
    } else {
      out.sources[first] = text.source();
    }
  };
  text.expect_uniform();
  if (out.destination == Destination::GlobalInBulk) {
    take(2, true);
    take(4, false);
  } else {
    take(4, true);
    take(2, out.destination == Destination::SharedInBulk);
  }
  out.sources[0] = text.source();
  if (text.has_operands()) {
    text.strip_from_next("]", "desc[");
    text.source_pair();
  }
}

void decode_bulk_copy(Statement& text, Instruction& out) {
  take_bulk_direction(text, out);
  out.modifiers.spans_cluster = out.operation == Operation::Load && text.has("MULTICAST");
  out.access_bytes = 16;
  take_bulk_operands(text, out);
}

// It combines each item with the one at its target, as an atomic does.
void decode_bulk_reduction(Statement& text, Instruction& out) {
  take_bulk_direction(text, out);
  if (out.operation == Operation::Load) {
    Statement::refuse("a bulk reduction comes from shared memory");
  }
  take_atomic_kind(text, out);
  take_bulk_operands(text, out);
}

// [address], the size in 16 bytes. It is a hint.
void decode_bulk_prefetch(Statement& text, Instruction& /*out*/) {
  text.require("L2");
  text.expect_uniform();
  text.strip_from_next("]", "[");
  text.source_pair();
  text.source();
}

// Orders copies against ordinary accesses, which the executor never reorders.
void decode_proxy_fence(Statement& text, Instruction& /*out*/) {
  text.require("VIEW");
  text.require("ASYNC");
  text.any_of<bool>({{"S", true}, {"G", true}});
}

void decode_fence(Statement& text, Instruction& out) {
  out.operation = Operation::Fence;
  // Waiting for every earlier access gives the order that either kind asks for.
  text.one_of<bool>({{"SC", true}, {"ALL", true}});
  // Code for debugging has .VC, for the whole context. The widest scope gives at least that.
  out.scope = text.has("VC") ? Scope::System : take_scope(text);
}

void decode_cache_control(Statement& text, Instruction& out) {
  if (text.has("IVALL")) {
    out.operation = Operation::InvalidateL1;
    return;
  }
  // [address]. A prefetch is a hint too, as are a line's priority and leave to discard it.
  text.require("E");
  text.one_of<bool>({{"PF1", true}, {"PF2", true}, {"PML2", true}, {"DML2", true}, {"RML2", true}});
  out.unit = Unit::Control;
  text.address(out);
}

// [address]
void decode_local_prefetch(Statement& text, Instruction& out) {
  text.one_of<bool>({{"PF1", true}, {"PF2", true}});
  out.space = Space::Local;
  text.address(out);
}

constexpr std::array kMemoryForms{
    Form{"LDG", "", Unit::Global, decode_load<Space::Global>,
         "8 to 128 bits; `.STRONG` or `.MMIO` with a scope; `.CONSTANT`; cache hints; "
         "`[R.64+UR+n]`, "
         "`[R.U32+UR+n]`"},
    Form{"STG", "", Unit::Global, decode_store<Space::Global>, "The same"},
    Form{"LD", "", Unit::Global, decode_generic<decode_load<Space::Global>>,
         "The same, for global, shared, local and constant memory"},
    Form{"ST", "", Unit::Global, decode_generic<decode_store<Space::Global>>, "The same"},
    Form{"LDS", "", Unit::Shared, decode_load<Space::Shared>,
         "8 to 128 bits; `[R+UR+n]`; `.X4`, `.X8`, `.X16`"},
    Form{"STS", "", Unit::Shared, decode_store<Space::Shared>, "The same"},
    Form{"LDL", "", Unit::Global, decode_load<Space::Local>, "8 to 128 bits; `[R+UR+n]`; `.LU`"},
    Form{"STL", "", Unit::Global, decode_store<Space::Local>, "8 to 128 bits; `[R+UR+n]`"},
    Form{"LDC", "", Unit::Constant, decode_load<Space::Constant>, "8 to 64 bits; `[R+UR+n]`"},
    Form{"ATOMG", "", Unit::Global, decode_atomic<true>,
         "Every integer operation, in 32 and 64 bits; `.CAS.128`, `.EXCH.128`; `.ADD` of `.F64`, "
         "or of up to four singles; `.ADD`, `.MIN`, `.MAX` of two to eight halves or bfloats"},
    Form{"REDG", "", Unit::Global, decode_atomic<false>, "The same"},
    Form{"RED", "", Unit::Global, decode_atomic<false>, "The same, before sm_90"},
    Form{"ATOM", "", Unit::Global, decode_generic<decode_atomic<true>>,
         "The same, for global and shared memory; `.CAST.SPIN`"},
    Form{"LDGMC", "", Unit::Global, decode_joining_load,
         "`.ADD`, `.MIN`, `.MAX`, `.AND`, `.OR`, `.XOR` of the types that `ATOMG` has; `.F32ADD`"},
    Form{"ATOMS", "", Unit::Shared, decode_shared_atomic,
         "Every integer operation; `.CAS.128`, `.EXCH.128`; `.CAST.SPIN`; `.POPC.INC.32`; "
         "`.ARRIVE.64`"},
    Form{"QSPC", "", Unit::Special, decode_query_space, "`.G`, `.S`, `.L`, `.D`"},
    Form{"LDGSTS", "", Unit::Global, decode_copy,
         "32 to 128 bits; `.BYPASS`; `.ZFILL`; a predicate for the source"},
    Form{"UBLKCP", "", Unit::Global, decode_bulk_copy,
         "`.S.G`, `.G.S`, `.S.S`; `.MULTICAST`; cache hints"},
    Form{"UBLKRED", "", Unit::Global, decode_bulk_reduction,
         "`.G.S` and `.S.S`, with every integer operation; `.G.S.ADD` of any float"},
    Form{"STAS", "", Unit::Shared, decode_store_to_cluster<false>, "32 to 128 bits"},
    Form{"REDAS", "", Unit::Shared, decode_store_to_cluster<true>, "Every integer operation"},
    Form{"UBLKPF", "", Unit::Control, decode_bulk_prefetch, "`.L2`"},
    Form{"MEMBAR", "", Unit::Global, decode_fence, "`.SC`, `.ALL`; `.CTA`, `.GPU`, `.SYS`, `.VC`"},
    Form{"FENCE", "", Unit::Control, decode_proxy_fence, "`.VIEW.ASYNC`"},
    Form{"CCTL", "", Unit::Global, decode_cache_control,
         "`.IVALL`, `.PF1`, `.PF2`, `.PML2`, `.DML2`, `.RML2`"},
    Form{"CCTLL", "", Unit::Control, decode_local_prefetch, "`.PF1`, `.PF2`"},
};

}  // namespace

std::span<const Form> memory_forms() { return kMemoryForms; }

}  // namespace weft::isa
