#pragma once

#include "sim/memory/range_map.h"
#include "tools/cuda/core/memory/memory_location.h"
#include "tools/cuda/core/memory/pending_frees.h"

namespace weft::cuda {

/// The memory that the program has asked for. All of these throw CallFailure or OutOfMemory.
class Allocations {
 public:
  struct Record {
    KnownMemory memory;
    GpuId gpu;  ///< The one that was current when it was made.
    unsigned flags = 0;
    Pools::Shared pool{};
    Bytes asked{};  ///< Of its pool, which may have given more.
    bool is_variable = false;
    GpuContext* context = this_thread().context;
    std::uint64_t id = 0;   ///< No other allocation ever has it. A variable has none.
    unsigned openings = 0;  ///< Of another process's memory, that have not been closed.

    [[nodiscard]] bool can_be_shared() const {
      return memory.kind == MemoryKind::Device && !pool && !is_variable && openings == 0;
    }
  };

  Allocations(DriverLink& driver, Streams& streams)
      : driver_(driver), streams_(streams), pending_(driver), pools_(driver.gpu_count()) {}

  /// Null for no bytes.
  Address allocate(MemoryKind kind, GpuId gpu, Bytes size, unsigned flags = 0);
  /// For the stream's later commands, so it may be memory that its earlier ones still use.
  Address allocate_in(Stream& stream, Bytes size, const Pools::Shared& pool);
  /// Memory of which it keeps no record, and that only `release_after` frees.
  Address allocate_on(GpuId gpu, Bytes size);
  void release_after(const Allocation& memory, std::vector<QueuePosition> ends) {
    pending_.add(memory, std::move(ends));
  }
  void register_pages(GpuId gpu, std::span<std::byte> bytes, unsigned flags);

  /// For another process's memory, on which the driver has just taken a hold.
  void open(const Allocation& memory);

  // As in CUDA, these first wait for the work that may use the memory, unless it is pooled.
  void free(Address start);
  void close(Address start);
  void free_pinned(Address start);
  void unregister_pages(Address start);

  /// Frees it once the stream's commands so far have ended.
  void free_after(Address start, Stream& stream);
  /// All but pooled memory, or only what one context has of it. The GPU must be idle.
  void free_all(GpuId gpu, const GpuContext* owner = nullptr);

  Pools& pools() { return pools_; }
  /// For all the pool's allocations, present and future.
  void set_access(Pool& pool, GpuSet peers);
  /// Gives back what the pool does not need, but leaves it at least `kept`.
  void trim(Pool& pool, Bytes kept) const;
  /// Trims each pool to its threshold, as CUDA does whenever the host has waited.
  void trim_pools() const;

  /// What holds the address. Modules' variables count too.
  [[nodiscard]] std::optional<Record> find(Address address) const;
  /// As on a card, managed pages count as used, though they would leave for an allocation.
  Bytes free_on(GpuId gpu);
  /// Where the program has last asked managed memory to go, in its own words.
  RangeMap<MemoryLocation>& last_prefetches() { return last_prefetches_; }

 private:
  void keep(Record record) {
    record.id = ++last_id_;
    records_.emplace(record.memory.allocation.start, std::move(record));
  }
  /// Takes it off the books, if it starts there and is of one of the kinds.
  std::optional<KnownMemory> take(Address start, std::initializer_list<MemoryKind> kinds);
  /// The least that the pool must have reserved.
  [[nodiscard]] Bytes need_of(const Pool& pool) const {
    return in_granules(pool.used.now() + pending_.held_by(pool));
  }

  DriverLink& driver_;
  Streams& streams_;
  std::map<Address, Record> records_;
  std::uint64_t last_id_ = 0;
  RangeMap<MemoryLocation> last_prefetches_;
  PendingFrees pending_;
  Pools pools_;
};

}  // namespace weft::cuda
