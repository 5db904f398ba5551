#include "sim/isa/semantics/atomics.h"

#include <cstring>

#include "sim/isa/semantics/soft_float.h"

namespace weft::isa {
namespace {

std::uint64_t atomic_sum(Format format, std::uint64_t old, std::uint64_t value,
                         bool flushes = false) {
  const Layout& layout = layout_of(format);
  if (format == Format::F64 && (layout.is_nan(old) || layout.is_nan(value))) {
    return layout.is_nan(value) ? value : old;
  }
  std::uint64_t total = 0;
  for (unsigned first = 0; first < 32; first += layout.bits) {
    const auto term = [&](std::uint64_t bits) {
      bits = bits >> first & layout.mask();
      return unpack(layout, flushes ? layout.flushed(bits) : bits);
    };
    total |= pack_float(layout, sum(term(old), term(value), Rounding::NearestEven),
                        Rounding::NearestEven, flushes)
             << first;
  }
  return total;
}

std::uint64_t atomic_update(const AtomicOperation& operation, const AtomicOperands& operands,
                            std::uint64_t old) {
  const std::uint64_t value = operands.value;
  const std::uint64_t bias =
      operation.is_signed ? std::uint64_t{1} << (8 * operation.bytes - 1) : 0;
  const bool is_less = (value ^ bias) < (old ^ bias);
  switch (operation.kind) {
    case AtomicKind::Add: return old + value;
    case AtomicKind::Minimum: return is_less ? value : old;
    case AtomicKind::Maximum: return is_less ? old : value;
    case AtomicKind::Increment: return old >= value ? 0 : old + 1;
    case AtomicKind::Decrement: return old == 0 || old > value ? value : old - 1;
    case AtomicKind::And: return old & value;
    case AtomicKind::Or: return old | value;
    case AtomicKind::Xor: return old ^ value;
    case AtomicKind::Exchange: return value;
    case AtomicKind::CompareAndSwap: return old == operands.expected ? value : old;
    case AtomicKind::Count: return old + 1;
    case AtomicKind::AddFloat:
      return operation.bytes == 8 ? atomic_sum(Format::F64, old, value)
                                  : atomic_sum(Format::F32, old, value, true);
    case AtomicKind::AddUnflushed: return atomic_sum(Format::F32, old, value);
    case AtomicKind::AddHalves: return atomic_sum(Format::F16, old, value);
    case AtomicKind::AddBfloats: return atomic_sum(Format::Bf16, old, value);
    case AtomicKind::Wait: break;
  }
  return old;
}

}  // namespace

AtomicResult apply(const AtomicOperation& operation, const AtomicOperands& operands,
                   std::byte* word) {
  std::uint64_t old = 0;
  std::memcpy(&old, word, operation.bytes);
  const std::uint64_t updated = atomic_update(operation, operands, old);
  const bool changed = std::memcmp(word, &updated, operation.bytes) != 0;
  std::memcpy(word, &updated, operation.bytes);
  return {old, changed};
}

}  // namespace weft::isa
