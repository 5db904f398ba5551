#pragma once

#include <list>

#include "tools/cuda/core/memory/pools.h"
#include "tools/cuda/core/streams/streams.h"

namespace weft::cuda {

/// GPU memory that the program has freed, but that work under way may still use.
class PendingFrees {
 public:
  explicit PendingFrees(DriverLink& driver) : driver_(driver) {}

  /// It is free once the stream's commands so far have ended. `pool` may have it again sooner.
  void add(const Allocation& memory, Stream& stream, Pools::Shared pool);
  /// It is free once all of these have been reached, and no stream can have it sooner.
  void add(const Allocation& memory, std::vector<QueuePosition> ends);

  /// The pool's memory whose free comes before the stream's next command, there or through events.
  /// It is at most twice as large as asked, since it is handed over whole.
  std::optional<Allocation> take(Bytes size, const Stream& stream, const Pool& pool);
  /// What the pool cannot give back yet.
  [[nodiscard]] Bytes held_by(const Pool& pool) const;

  void release_what_is_due();
  /// Waits for all that is pending in this GPU's memory. Returns false if nothing was.
  bool release_all(GpuId gpu);

 private:
  struct Free {
    Allocation memory;
    std::vector<QueuePosition> ends;
    std::uint64_t number = 0;
    Pools::Shared pool{};

    void leave_pool() const {
      if (pool) {
        pool->pending -= memory.size;
      }
    }
  };

  [[nodiscard]] bool is_due(const Free& free) const;

  DriverLink& driver_;
  /// Each list is in the order in which it falls due.
  std::map<std::optional<StreamId>, std::list<Free>> by_queue_;
  std::uint64_t last_number_ = 0;
};

}  // namespace weft::cuda
