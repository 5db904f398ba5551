#pragma once

#include <map>

#include "models/interconnect/payload.h"

namespace weft {

/// The base protocol's exclusion rule, for one socket's requests or for its responses: a phase may
/// begin only when the one before has ended.
///
/// Each begins at its own time and from a process of the queue's, since a call on one path must not
/// lead to a call on the other.
class PhaseQueue {
 public:
  explicit PhaseQueue(std::function<void(Payload&)> begin);

  void add(Payload& payload, Time delay);
  /// Lets the next one begin after the delay. Returns false unless this payload's phase was open.
  bool end(const Payload& payload, Time delay);

 private:
  void begin_if_due();

  std::function<void(Payload&)> begin_;
  std::multimap<Time, Payload*> waiting_;
  const Payload* open_ = nullptr;
  Time free_;
  sc_core::sc_event wake_;
};

}  // namespace weft
