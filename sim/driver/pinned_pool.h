#pragma once

#include <map>
#include <vector>

#include "sim/driver/distant_process.h"
#include "sim/os/mapped_pages.h"

namespace weft {

/// The pages that small pinned buffers share, as they do under CUDA's driver. It never gives one
/// back, so what lies around such a buffer is never some other memory of the program's.
class PinnedPool {
 public:
  static constexpr Bytes kPage = 2_MiB;

  /// All pools of a machine share `mapped`, so that their addresses differ. Both must outlive it.
  PinnedPool(Bytes& mapped, DistantProcess* process) : mapped_(mapped), process_(process) {}

  /// Zeroed bytes, fewer than a page has. Throws std::bad_alloc.
  std::span<std::byte> allocate(Bytes size);
  void free(Address start);
  /// Pages for one buffer alone, at a place that depends only on the calls so far.
  MappedPages map(Bytes size);

  /// None of its buffers may still be used.
  void clear() {
    pages_.clear();
    open_.clear();
  }

  /// The page that holds the address, if it is one of these.
  [[nodiscard]] std::optional<Allocation> page_at(Address address) const;

 private:
  struct Page {
    MappedPages pages;
    AllocationMap buffers;
  };

  std::map<Address, Page> pages_;
  /// Those that may have room. The last is tried first.
  std::vector<Address> open_;
  Bytes& mapped_;
  DistantProcess* process_;
};

}  // namespace weft
