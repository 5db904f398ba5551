#pragma once

#include <map>
#include <vector>

#include "sim/memory/advice.h"
#include "sim/memory/multicast_table.h"
#include "sim/memory/range_map.h"
#include "sim/memory/sparse_store.h"
#include "sim/memory/strided.h"

namespace weft {

/// Knows where the pages are that can move.
class PageHomes {
 public:
  virtual ~PageHomes() = default;
  /// Empty for a page that nobody has touched.
  [[nodiscard]] virtual std::optional<Location> home_of(Address address) const = 0;
};

/// All of a machine's memory: where each page lives, and the bytes behind each address.
///
/// A page that can move has one name, which kernels and caches use, and a frame at each place. The
/// fabric routes by frames, so what is under way is not disturbed by a move. All frames of a page
/// have the same bytes behind them, which the host program also uses.
class AddressSpace {
 public:
  /// Contiguous bytes.
  struct Run {
    Address start;
    std::span<std::byte> bytes;
  };

  /// GPUs that are unified share the first one's window, and all its pages can move.
  explicit AddressSpace(unsigned gpus, bool is_unified = false);

  /// Whether it is the name or a frame of a page that can move.
  [[nodiscard]] bool is_paged(Address address) const {
    const Bytes offset = offset_in_window(address);
    return (offset >= kManagedStart || (is_unified_ && offset < kMaxGpuMemory)) &&
           (is_gpu_address(address) || address - kHostFrames < kGpuWindowSize);
  }
  /// Any other address is its own name.
  [[nodiscard]] Address name_of(Address frame) const {
    return is_paged(frame) ? frame_at(GpuId{}, frame) : frame;
  }
  static Address frame_at(Location place, Address address) {
    return (place ? window_of(*place) : kHostFrames) + offset_in_window(address);
  }
  /// The frame that the address has at present, or else the address itself.
  [[nodiscard]] Address present_frame(Address address) const;
  /// Without them, no page is anywhere.
  void ask_for_homes(const PageHomes& homes) { homes_ = &homes; }

  /// By the names of managed pages.
  RangeMap<Advice>& advice() { return advice_; }
  [[nodiscard]] const RangeMap<Advice>& advice() const { return advice_; }

  MulticastTable& multicast() { return multicast_; }
  [[nodiscard]] const MulticastTable& multicast() const { return multicast_; }

  /// The first byte of an access that a kernel may make. That of a host's buffer may lie in another
  /// process: see host_bytes.h.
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

  bool is_unified_;
  const PageHomes* homes_ = nullptr;
  RangeMap<Advice> advice_;
  MulticastTable multicast_;
  std::vector<SparseStore> stores_;
  MappedPages spill_{kSpillSize};
  std::map<Address, std::span<std::byte>> on_host_;
};

}  // namespace weft
