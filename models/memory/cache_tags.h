#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "models/memory/address_mapping.h"
#include "models/memory/replacement.h"
#include "sim/os/lined_vector.h"

namespace weft {

/// Which lines a set-associative cache holds, and in which slots. What a slot holds is its cache's
/// business.
class CacheTags {
 public:
  /// The first way of every set comes first, then the second. Neighbouring lines so tend to be
  /// neighbours in the host's memory too, and a cache that holds little uses low slots alone.
  using Slot = std::size_t;
  static constexpr std::uint64_t kNoLine = ~std::uint64_t{0};

  struct Policies {
    PolicyChoice<AddressMapping> mapping;
    PolicyChoice<Replacement> replacement;
  };

  /// A line's set, once that has been worked out.
  struct Key {
    std::uint64_t line;
    unsigned set;
  };

  struct Lookup {
    Slot slot;
    Replacement::Slot place;  ///< The same in the other order, with a set's ways together.
    bool hit;
    std::uint64_t replaced = kNoLine;  ///< The line that has had to leave.
  };

  /// `owner` reports the replacement policy's counters, under `section`.
  CacheTags(const Policies& policies, CounterOwner& owner, std::string_view section)
      : mapping_(policies.mapping, 1), replacement_(policies.replacement.make(owner, section)) {}

  /// Empties the cache, and gives it a shape.
  void reset(unsigned sets, unsigned ways) {
    mapping_.resize(sets);
    sets_ = sets;
    ways_ = ways;
    lines_.assign(std::size_t{sets} * ways, kNoLine);
    replacement_->reset(sets, ways);
    passing_since_.clear();
  }

  /// A passing line leaves before any other, the oldest first, and even while `spared_ways` of its
  /// set are empty. Those stand for older lines that nobody asks for.
  void set_passing(Slot slot, bool is_passing) {
    passing_since_.resize(lines_.size(), kStays);
    passing_since_[first_of(static_cast<unsigned>(slot % sets_)) + slot / sets_] =
        is_passing ? passed_++ : kStays;
  }
  unsigned spared_ways = 0;

  [[nodiscard]] std::size_t slots() const { return lines_.size(); }

  [[nodiscard]] Key key_of(std::uint64_t line) const { return {line, set_of(line)}; }
  /// Here and for the policy, it is the ways of a set that lie together.
  [[nodiscard]] Replacement::Slot first_of(unsigned set) const {
    return Replacement::Slot{set} * ways_;
  }

  [[nodiscard]] std::optional<Lookup> look_up(Key key) const {
    const unsigned way = way_of(key.set, key.line);
    return way != ways_ ? std::optional{at(key.set, way, true)} : std::nullopt;
  }
  [[nodiscard]] std::optional<Slot> find(std::uint64_t line) const {
    const auto found = look_up(key_of(line));
    return found ? std::optional{found->slot} : std::nullopt;
  }

  /// Starts to load what `use` will need into the host's cache.
  void prefetch(Key key) const {
    prefetch_bytes(&lines_[first_of(key.set)], ways_ * sizeof(std::uint64_t));
    replacement_->prefetch(first_of(key.set), ways_);
  }
  /// Once that has come: what `use` will probably say.
  [[nodiscard]] Lookup guess(Key key) const {
    if (const auto found = look_up(key)) {
      return *found;
    }
    const Replacement::Slot first = first_of(key.set);
    const Replacement::Slot way = lines_[first + ways_ - 1] == kNoLine
                                      ? first_empty(first)
                                      : replacement_->likely_victim(first, ways_) - first;
    return at(key.set, static_cast<unsigned>(std::min<Replacement::Slot>(way, ways_ - 1)), false);
  }

  /// Finds the line, or else gives it the slot of the one to replace. Either way it counts as used.
  Lookup use(std::uint64_t line) { return use(key_of(line)); }
  Lookup use(Key key) {
    const auto [line, set] = key;
    const Replacement::Slot first = first_of(set);
    if (const unsigned way = way_of(set, line); way != ways_) {
      replacement_->note_hit(first + way);
      return at(set, way, true);
    }
    const unsigned way = make_room(first);
    const std::uint64_t replaced = std::exchange(lines_[first + way], line);
    replacement_->note_fill(first + way, line);
    return at(set, way, false, replaced);
  }

 private:
  static constexpr std::uint64_t kStays = ~std::uint64_t{0};

  [[nodiscard]] unsigned set_of(std::uint64_t line) const { return mapping_.place_of(line).index; }
  [[nodiscard]] Lookup at(unsigned set, unsigned way, bool hit,
                          std::uint64_t replaced = kNoLine) const {
    return {Slot{way} * sets_ + set, first_of(set) + way, hit, replaced};
  }
  /// Ways fill in order.
  [[nodiscard]] unsigned first_empty(Replacement::Slot first) const {
    const auto set = std::span{lines_}.subspan(first, ways_);
    return ways_ - static_cast<unsigned>(std::ranges::count(set, kNoLine));
  }

  /// The count of ways if the set does not have the line.
  [[nodiscard]] unsigned way_of(unsigned set, std::uint64_t line) const {
    // No early exit: which way hits is random, and the host would mispredict it.
    const std::uint64_t* held = &lines_[first_of(set)];
    unsigned found = ways_;
#pragma GCC unroll 8
    for (unsigned way = 0; way < ways_; ++way) {
      found = held[way] == line ? way : found;
    }
    return found;
  }

  unsigned make_room(Replacement::Slot first) {
    if (!passing_since_.empty() && lines_[first + ways_ - 1 - spared_ways] != kNoLine) {
      const auto set = std::span{passing_since_}.subspan(first, ways_);
      if (const auto oldest = std::ranges::min_element(set); *oldest != kStays) {
        *oldest = kStays;
        return static_cast<unsigned>(oldest - set.begin());
      }
    }
    if (lines_[first + ways_ - 1] == kNoLine) {
      return first_empty(first);
    }
    const Replacement::Slot way = replacement_->victim(first, ways_) - first;
    if (way >= ways_) {
      reject_answer(Replacement::kKind, "chose a victim outside the set");
    }
    return static_cast<unsigned>(way);
  }

  Interleave mapping_;
  std::unique_ptr<Replacement> replacement_;
  unsigned sets_ = 0;
  unsigned ways_ = 0;
  LinedVector<std::uint64_t> lines_;
  std::vector<std::uint64_t> passing_since_;  ///< Empty until a line has been passing.
  std::uint64_t passed_ = 0;
};

}  // namespace weft
