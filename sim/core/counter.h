// Event counts that components keep.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/core/units.h"

namespace weft {

/// What a counter means. The texts are literals, so thousands of instances share them.
struct CounterInfo {
  std::string_view name;
  std::string_view unit;
  std::string_view description;
};

class Counter;
using CounterList = std::vector<Counter*>;

/// A count that enters itself in its owner's list. Counters of one name are summed per GPU.
class Counter {
 public:
  Counter(CounterList& list, const CounterInfo& info) : info_(info) { list.push_back(this); }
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
  CounterInfo info_;
};

}  // namespace weft
