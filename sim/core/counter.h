// Event counts that parts, policies, observers and workloads keep.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/core/units.h"

namespace weft {

/// What a counter means. All counters of one name share the first's.
struct CounterInfo {
  std::string_view name;
  std::string_view unit;
  std::string_view description;
  std::string_view nsight{};  ///< The Nsight Compute metric that counts the same, if there is one.
};

class Counter;

/// The base of all that can have counters. Results reach each of them through its owner.
class CounterOwner {
 public:
  [[nodiscard]] const std::vector<Counter*>& own_counters() const { return counters_; }
  /// Puts `section` before its counters' names. Throws InputError for one that results cannot hold,
  /// and so does the making of any later one, which they would miss.
  void put_counters_in(std::string_view section) const;
  /// Reports another's counters too, under `section`. They must last while this one is read.
  void adopt_counters(const CounterOwner& other, std::string_view section);

 private:
  friend class Counter;

  void add_counter(Counter& counter);

  std::vector<Counter*> counters_;
  mutable bool is_complete_ = false;
};

/// A count that enters itself with its owner. Counters of one name are summed per GPU.
class Counter {
 public:
  /// Results put the owner's section and name in front, as in `l1_to_crossbar.next-line.hits`.
  Counter(CounterOwner& owner, std::string_view name, std::string_view unit,
          std::string_view description);
  /// With a name that is whole, if it has a dot.
  Counter(CounterOwner& owner, const CounterInfo& info);
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  ~Counter() = default;

  void add(std::uint64_t amount = 1) { value_ += amount; }
  template <class Unit, class Number>
  void add(Quantity<Unit, Number> amount) {
    value_ += static_cast<std::uint64_t>(amount.count());
  }
  void reset() { value_ = 0; }

  [[nodiscard]] std::uint64_t value() const { return value_; }
  [[nodiscard]] const CounterInfo& info() const { return meaning_->info; }
  /// Whether it has a short name, as those have that users add.
  [[nodiscard]] bool is_added() const { return meaning_->naming != Naming::Whole; }

 private:
  friend class CounterOwner;

  enum class Naming : std::uint8_t { Whole, Short, InSection };
  struct Meaning {
    CounterInfo info;
    Naming naming;
  };
  static const Meaning* share(const CounterInfo& info, Naming naming);

  std::uint64_t value_ = 0;
  const Meaning* meaning_;  ///< Kept elsewhere, so that a part's counts lie close together.
};

}  // namespace weft
