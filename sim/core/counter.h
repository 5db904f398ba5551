// Event counts that components keep.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/core/units.h"

namespace weft {

/// What a counter means. The texts are literals, and all counters of one name share the first's.
struct CounterInfo {
  std::string_view name;
  std::string_view unit;
  std::string_view description;
  std::string_view nsight{};  ///< The Nsight Compute metric that counts the same, if there is one.
};

class Counter;
using CounterList = std::vector<Counter*>;

/// A count that enters itself in its owner's list. Counters of one name are summed per GPU.
class Counter {
 public:
  Counter(CounterList& list, const CounterInfo& info);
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
  [[nodiscard]] const CounterInfo& info() const { return info_; }

 private:
  std::uint64_t value_ = 0;
  const CounterInfo& info_;  ///< Kept elsewhere, so that a part's counts lie close together.
};

}  // namespace weft
