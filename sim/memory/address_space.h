#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "sim/memory/sparse_store.h"
#include "sim/memory/strided.h"

namespace weft {

/// The GPU whose memory holds a page. None stands for the host's side of the fabric.
using Location = std::optional<GpuId>;

/// All of a machine's memory: where each page lives, and the bytes behind each address.
///
/// Whatever routes an access asks `locate`, and never looks at the address itself. Bytes stay with
/// their address, so moving a page changes one table.
class AddressSpace {
 public:
  /// Contiguous bytes.
  struct Run {
    Address start;
    std::span<std::byte> bytes;
  };

  explicit AddressSpace(unsigned gpus);

  [[nodiscard]] Location locate(Address address) const {
    return moved_.empty() ? allocated_on(address) : locate_among_moved(address);
  }
  [[nodiscard]] Location locate(const Strided& side) const { return locate(side.start()); }
  /// Gives the page of a GPU's address to another GPU. No access to it may be under way.
  void relocate(Address address, GpuId to) { moved_[page_of(address)] = to; }

  /// The first byte of an access that a kernel may make.
  std::byte* at(Address address) {
    return is_gpu_address(address) ? store_of(address).at(address)
                                   : host_bytes(address, 1_B).data();
  }
  /// Those among which is that byte.
  Run run_around(Address address);
  /// For a GPU's address.
  SparseStore& store_of(Address address) { return stores_[index_of(*allocated_on(address))]; }
  /// Puts these bytes, which must outlive it, behind every GPU's addresses of managed memory.
  void share_managed(std::span<std::byte> bytes);

  /// Lets kernels reach a buffer of the host's, at `place` in the host's window.
  void map_host(Address place, std::span<std::byte> buffer) { on_host_.emplace(place, buffer); }
  void unmap_host(Address place) { on_host_.erase(place); }
  /// The bytes behind `size` addresses of the host's window, cut off at the end of their buffer.
  [[nodiscard]] std::span<std::byte> host_bytes(Address address, Bytes size) const;
  /// A place that is always mapped, and belongs to no buffer: for accesses that miss theirs.
  static Address spill(Bytes offset) { return kSpill + Bytes{offset.count() % kSpillSize.count()}; }

  /// Of atomics that a machine without timing has done, those that changed a byte.
  std::uint64_t atomic_changes = 0;

 private:
  static constexpr Bytes kSpillSize = 2_MiB;
  /// So far up that buffers, whose places are never used again, do not get there.
  static constexpr Address kSpill = kHostWindow + kGpuWindowSize * 64;

  static std::uint64_t page_of(Address address) { return address.value() / kGpuPage.count(); }
  [[nodiscard]] Location locate_among_moved(Address address) const;

  std::unordered_map<std::uint64_t, GpuId> moved_;  ///< By page.
  std::vector<SparseStore> stores_;
  MappedPages spill_{kSpillSize};
  std::map<Address, std::span<std::byte>> on_host_;
};

}  // namespace weft
