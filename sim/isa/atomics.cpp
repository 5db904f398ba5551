#include "sim/isa/atomics.h"

#include <cstring>

namespace weft::isa {
namespace {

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
