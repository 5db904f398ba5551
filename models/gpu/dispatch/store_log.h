#pragma once

#include <atomic>
#include <vector>

#include "sim/isa/warp/memory_access.h"
#include "sim/memory/address_space.h"
#include "sim/os/worker_pool.h"

namespace weft {

/// Keeps the bytes that stores to global memory are about to replace. Any worker may add to it.
class StoreLog {
 public:
  StoreLog(AddressSpace& memory, unsigned threads) : memory_(memory), threads_(threads) {}

  /// Before the store takes effect.
  void note(const isa::MemoryAccess& store);
  /// What it takes of this computer's memory.
  [[nodiscard]] Bytes size() const;
  /// Makes memory what it was before them all.
  void undo();

 private:
  struct Run {
    std::uint64_t store;
    Address place;  ///< On the host.
    std::uint32_t size;
    std::size_t kept_at;
  };
  struct alignas(kThreadSpacing) OfThread {
    std::vector<Run> runs;
    std::vector<std::byte> bytes;
  };

  AddressSpace& memory_;
  std::vector<OfThread> threads_;
  std::atomic<std::uint64_t> stores_ = 0;
};

}  // namespace weft
