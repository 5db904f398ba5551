#include "sim/isa/semantics/joined_words.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "sim/isa/semantics/soft_float.h"

namespace weft::isa {
namespace {

const Layout& halves_of(const AtomicOperation& operation) {
  return layout_of(operation.kind == AtomicKind::AddHalves ? Format::F16 : Format::Bf16);
}

std::uint64_t converted(std::uint64_t bits, const Layout& from, const Layout& to) {
  return pack_float(to, unpack(from, bits), Rounding::NearestEven);
}

std::uint32_t single_sum(std::uint32_t total, std::uint32_t term) {
  const float result = std::bit_cast<float>(total) + std::bit_cast<float>(term);
  return !std::isnan(result) ? std::bit_cast<std::uint32_t>(result)
                             : static_cast<std::uint32_t>(layout_of(Format::F32).default_nan());
}

}  // namespace

void JoinedWords::add(const std::byte* word) {
  AtomicWord next = 0;
  std::memcpy(&next, word, operation_.bytes);
  const bool is_first = std::exchange(is_empty_, false);
  const bool has_halves = operation_.joins == Joining::InSingles;
  if (!has_halves && operation_.kind != AtomicKind::AddUnflushed) {
    apply(is_first ? AtomicOperation{AtomicKind::Exchange, operation_.bytes} : operation_, {next},
          reinterpret_cast<std::byte*>(&joined_));
    return;
  }
  const unsigned bits = has_halves ? 16 : 32;
  for (unsigned index = 0; index < 8U * operation_.bytes / bits; ++index, next >>= bits) {
    const auto term = static_cast<std::uint32_t>(
        has_halves ? converted(static_cast<std::uint16_t>(next), halves_of(operation_),
                               layout_of(Format::F32))
                   : next);
    singles_.at(index) = is_first ? term : single_sum(singles_.at(index), term);
  }
}

AtomicWord JoinedWords::value() const {
  AtomicWord word = joined_;
  if (operation_.joins == Joining::InSingles) {
    for (unsigned index = 0; index < operation_.bytes / 2U; ++index) {
      word |=
          AtomicWord{converted(singles_.at(index), layout_of(Format::F32), halves_of(operation_))}
          << 16 * index;
    }
  } else if (operation_.kind == AtomicKind::AddUnflushed) {
    std::memcpy(&word, singles_.data(), operation_.bytes);
  }
  return word;
}

}  // namespace weft::isa
