#pragma once

#include "tools/cudart/core/streams.h"

namespace weft::cudart {

/// The memory that the program has asked for. All of these throw CallFailure or OutOfMemory.
class Allocations {
 public:
  struct Record {
    KnownMemory memory;
    GpuId gpu;  ///< The one that was current when it was made.
    unsigned flags = 0;
  };

  Allocations(Driver& driver, const Machine& machine, Streams& streams)
      : driver_(driver), machine_(machine), streams_(streams) {}

  /// Null for no bytes.
  Address allocate(MemoryKind kind, GpuId gpu, Bytes size, unsigned flags = 0);
  void register_pages(GpuId gpu, std::span<std::byte> bytes, unsigned flags);

  // As in CUDA, these first wait for the work that may use the memory.
  void free(Address start);
  void free_pinned(Address start);
  void unregister_pages(Address start);

  /// Frees it once the stream's commands so far have ended.
  void free_after(Address start, Stream& stream);
  /// The GPU must be idle.
  void free_all(GpuId gpu);

  /// What holds the address. Modules' variables count too.
  [[nodiscard]] std::optional<Record> find(Address address) const;
  Bytes free_on(GpuId gpu);

 private:
  /// Takes it off the books, if it starts there and is of one of the kinds.
  std::optional<KnownMemory> take(Address start, std::initializer_list<MemoryKind> kinds);
  void release_what_is_due();

  Driver& driver_;
  const Machine& machine_;
  Streams& streams_;
  std::map<Address, Record> records_;
  std::vector<std::pair<QueuePosition, KnownMemory>> due_later_;
};

}  // namespace weft::cudart
