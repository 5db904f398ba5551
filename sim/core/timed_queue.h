#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace weft {

/// Tells apart the senders that one receiver hears from.
enum class SourceId : std::uint16_t {};

/// Messages in order of (arrival, source, sequence).
///
/// The order never depends on which sender happened to run first. That is what lets parts of the
/// model run ahead of each other without changing any result.
template <class When, class Message>
class TimedQueue {
 public:
  void push(When arrival, SourceId source, Message message) {
    constexpr unsigned kSequenceBits = 48;
    const std::uint64_t order = std::uint64_t{static_cast<std::uint16_t>(source)} << kSequenceBits;
    heap_.push_back({arrival, order | sequence_++, std::move(message)});
    std::push_heap(heap_.begin(), heap_.end(), Later{});
  }

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] When next_arrival() const { return empty() ? When::never() : heap_[0].arrival; }
  [[nodiscard]] const Message& front() const { return heap_[0].message; }

  Message pop() {
    std::pop_heap(heap_.begin(), heap_.end(), Later{});
    Message message = std::move(heap_.back().message);
    heap_.pop_back();
    return message;
  }

 private:
  struct Entry {
    When arrival;
    std::uint64_t order;
    Message message;
  };

  struct Later {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.arrival.count() != b.arrival.count() ? a.arrival.count() > b.arrival.count()
                                                    : a.order > b.order;
    }
  };

  std::vector<Entry> heap_;
  std::uint64_t sequence_ = 0;
};

}  // namespace weft
