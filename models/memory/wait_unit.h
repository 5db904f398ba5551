#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/memory/atomic_batch.h"
#include "sim/core/counter.h"

namespace weft {

class Schema;

/// Parks a wait beside the memory that it watches, and answers it when a write has raised the word
/// far enough. No real GPU has one: docs/how-to/adding-hardware.md tells how it was added.
///
/// A full unit declines. The wait then returns the word as it is, and the kernel asks again, so a
/// unit that is too small costs time but never a wrong result.
class WaitUnit {
 public:
  struct Params {
    unsigned entries = 32;
    Time latency = 10_ns;

    void describe(Schema& schema);
  };

  /// Sends the wait's reply, after this delay.
  using Wake = std::function<void(Time)>;

  WaitUnit(CounterList& counters, const Params& params);

  /// Takes a wait that has just read `line`. Returns false if it is to be answered now.
  bool park(AtomicBatch& wait, std::byte* line, Wake wake);

  /// To be told of every write to the memory behind it.
  void notice(std::span<const std::byte> written) {
    if (!entries_.empty()) {
      wake_satisfied(written);
    }
  }

  [[nodiscard]] std::size_t parked() const { return entries_.size(); }

 private:
  struct Entry {
    AtomicBatch* wait;
    std::byte* line;
    Wake wake;
  };

  void wake_satisfied(std::span<const std::byte> written);

  Params params_;
  std::vector<Entry> entries_;
  Counter parked_;
  Counter declined_;
};

}  // namespace weft
