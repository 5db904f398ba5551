#pragma once

#include <algorithm>
#include <vector>

#include "models/memory/request.h"

namespace weft {

/// Stores that an L1 keeps back for a few cycles, so that later ones to the same line can join
/// them.
class HeldStores {
 public:
  [[nodiscard]] Cycles next_departure() const {
    return entries_.empty() ? Cycles::never() : entries_.front().departure + postponed_;
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// It leaves after those that came before it.
  void hold(MemoryRequest& store, Cycles departure) {
    const Cycles own = departure - postponed_;
    entries_.push_back(
        {store.line, entries_.empty() ? own : std::max(own, entries_.back().departure), &store});
  }

  /// Of all that it holds now.
  void postpone(Cycles delay) { postponed_ += delay; }

  /// Takes out the line's store. Null if there is none.
  MemoryRequest* take(Address line) {
    const auto found = std::ranges::find(entries_, line, &Entry::line);
    if (found == entries_.end()) {
      return nullptr;
    }
    MemoryRequest* store = found->store;
    entries_.erase(found);
    return store;
  }

  MemoryRequest& take_oldest() { return *take(entries_.front().line); }

  /// Takes out those that leave by `cycle`, and calls `send` with each and its departure.
  template <class Send>
  void take_until(Cycles cycle, Send send) {
    auto entry = entries_.begin();
    for (; entry != entries_.end() && entry->departure + postponed_ <= cycle; ++entry) {
      send(*entry->store, entry->departure + postponed_);
    }
    entries_.erase(entries_.begin(), entry);
  }

 private:
  struct Entry {
    Address line;
    Cycles departure;
    MemoryRequest* store;
  };

  std::vector<Entry> entries_;
  Cycles postponed_;  ///< To be added to each entry's departure.
};

}  // namespace weft
