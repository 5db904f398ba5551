#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "models/memory/interleave.h"

namespace weft {

/// Which lines a set-associative cache holds, and in which slots. It replaces the least recently
/// used line. What a slot holds is its cache's business.
class CacheTags {
 public:
  using Slot = std::size_t;

  struct Lookup {
    Slot slot;
    bool hit;
  };

  /// Empties the cache, and gives it a shape.
  void reset(unsigned sets, unsigned ways) {
    sets_ = Interleave{sets};
    ways_ = ways;
    lines_.assign(std::size_t{sets} * ways, kNoLine);
    last_used_.assign(lines_.size(), 0);
  }

  [[nodiscard]] std::size_t slots() const { return lines_.size(); }

  [[nodiscard]] std::optional<Slot> find(std::uint64_t line) const {
    return find_from(first_slot(line), line);
  }

  /// Finds the line, or else gives it the slot of the one to replace. Either way it counts as used.
  Lookup use(std::uint64_t line) {
    const Slot first = first_slot(line);
    const std::optional<Slot> found = find_from(first, line);
    const Slot slot = found ? *found : oldest_from(first);
    lines_[slot] = line;
    last_used_[slot] = ++uses_;
    return {slot, found.has_value()};
  }

 private:
  static constexpr std::uint64_t kNoLine = ~std::uint64_t{0};

  [[nodiscard]] Slot first_slot(std::uint64_t line) const {
    return Slot{sets_.place_of(line).index} * ways_;
  }

  [[nodiscard]] std::optional<Slot> find_from(Slot first, std::uint64_t line) const {
    // No early exit: which way hits is random, and the host would mispredict it.
    Slot after = 0;
    for (Slot slot = first; slot < first + ways_; ++slot) {
      after = lines_[slot] == line ? slot + 1 : after;
    }
    return after != 0 ? std::optional{after - 1} : std::nullopt;
  }

  [[nodiscard]] Slot oldest_from(Slot first) const {
    const std::uint64_t* set = &last_used_[first];
    return first + static_cast<Slot>(std::min_element(set, set + ways_) - set);
  }

  Interleave sets_;
  unsigned ways_ = 0;
  std::uint64_t uses_ = 0;
  std::vector<std::uint64_t> lines_;
  std::vector<std::uint64_t> last_used_;
};

}  // namespace weft
