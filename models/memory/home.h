#pragma once

#include "models/memory/stale_reads.h"
#include "models/memory/wait_unit.h"

namespace weft {

/// What happens where an access takes effect, be that an L2 slice or the host's memory.
class Home {
 public:
  struct Surroundings {
    WaitUnit::Params wait_unit;
    StaleReads* stale_reads = nullptr;  ///< Null unless the run is diagnosed.
  };

  Home(CounterList& counters, const Surroundings& surroundings)
      : wait_unit_(counters, surroundings.wait_unit),
        stale_reads_(surroundings.stale_reads),
        changes_(counters, {"atomics.changes", "requests", "Atomics that changed its memory"}) {}

  /// `bytes` is the line's place in memory.
  void write(const MemoryRequest& request, std::byte* bytes) {
    request.written.copy(request.data.data(), bytes);
    note_write(request, bytes);
  }

  /// Returns false if the request is a wait that has been parked. `wake` then answers it.
  bool perform_atomics(const MemoryRequest& request, std::byte* bytes, WaitUnit::Wake wake) {
    AtomicBatch& batch = *request.atomics;
    changes_.add(batch.apply_to(bytes) ? 1 : 0);
    if (batch.is_wait()) {
      return !wait_unit_.park(batch, bytes, std::move(wake));
    }
    note_write(request, bytes);
    return true;
  }

  WaitUnit& wait_unit() { return wait_unit_; }
  [[nodiscard]] std::size_t parked() const { return wait_unit_.parked(); }
  [[nodiscard]] std::uint64_t atomic_changes() const { return changes_.value(); }

 private:
  void note_write(const MemoryRequest& request, const std::byte* bytes) {
    wait_unit_.notice({bytes, kLineBytes});
    if (stale_reads_ != nullptr) {
      stale_reads_->store_arrived(request, bytes);
    }
  }

  WaitUnit wait_unit_;
  StaleReads* stale_reads_;
  Counter changes_;
};

}  // namespace weft
