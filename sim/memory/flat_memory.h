#pragma once

#include <vector>

#include "sim/memory/host_mappings.h"
#include "sim/memory/sparse_store.h"

namespace weft {

/// All of a machine's memory without caches or time: every access takes effect at once.
struct FlatMemory {
  std::vector<SparseStore> gpus;
  HostMappings host;
  std::uint64_t atomic_changes = 0;

  /// The first byte of an access that a kernel may make.
  std::byte* at(Address address) {
    const auto owner = owner_of(address);
    return owner ? gpus[index_of(*owner)].at(address) : host.bytes_at(address, 1_B).data();
  }

  struct Run {
    Address start;
    std::span<std::byte> bytes;
  };

  /// Contiguous bytes, among which is that one.
  Run run_around(Address address) {
    const auto owner = owner_of(address);
    if (!owner) {
      return {address, host.bytes_at(address, Bytes::never())};
    }
    const Address page{address.value() - address.value() % kHugePage.count()};
    return {page, {gpus[index_of(*owner)].at(page), kHugePage.count()}};
  }
};

}  // namespace weft
