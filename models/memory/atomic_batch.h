#pragma once

#include <algorithm>
#include <vector>

#include "sim/isa/semantics/atomics.h"

namespace weft {

/// The lanes of one atomic instruction that fall in one line. They are carried out in order, and
/// with nothing in between, by whoever owns the line.
struct AtomicBatch {
  struct Item {
    unsigned lane;
    unsigned offset;
    isa::AtomicOperands operands;
    isa::AtomicWord old = 0;
  };

  isa::AtomicOperation operation;
  std::vector<Item> items;

  [[nodiscard]] bool is_wait() const { return operation.kind == isa::AtomicKind::Wait; }
  [[nodiscard]] bool joins() const { return operation.joins != isa::Joining::None; }
  [[nodiscard]] bool is_integer() const {
    using enum isa::AtomicKind;
    return operation.kind != AddFloat && operation.kind != AddHalves &&
           operation.kind != AddBfloats && operation.kind < AddSingles;
  }

  /// Returns whether any byte has changed.
  bool apply_to(std::byte* line, decltype(&isa::apply) apply = isa::apply) {
    bool changed = false;
    for (Item& item : items) {
      const isa::AtomicResult result = apply(operation, item.operands, line + item.offset);
      item.old = result.old;
      changed |= result.changed;
    }
    return changed;
  }

  /// Lanes with one address have to take turns.
  [[nodiscard]] unsigned most_on_one_word() const {
    std::ptrdiff_t most = 0;
    for (const Item& item : items) {
      most = std::max(most, std::count_if(items.begin(), items.end(), [&](const Item& other) {
                        return other.offset == item.offset;
                      }));
    }
    return static_cast<unsigned>(most);
  }
};

}  // namespace weft
