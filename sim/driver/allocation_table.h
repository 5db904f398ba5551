#pragma once

#include <bitset>
#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "sim/driver/host_touches.h"
#include "sim/driver/managed_arena.h"
#include "sim/driver/pinned_pool.h"
#include "sim/isa/executor/memory_view.h"
#include "sim/memory/address_space.h"
#include "sim/runtime/call.h"

namespace weft {

enum class MemoryKind : std::uint8_t {
  Device,
  Pinned,
  Registered,  ///< The program's own pages, which it has pinned.
  Managed,
  Attached  ///< A device that a user's own `sc_main` has put on the fabric.
};

using GpuSet = std::bitset<kMaxGpus>;

struct KnownMemory {
  Allocation allocation;
  MemoryKind kind;
};

/// Reserved addresses that stand for a GPU's memory, or for a part of the multicast window.
struct MappedRange {
  Allocation range;
  Address target;
  GpuSet users{};
};

/// Everything that a host program has allocated, and which GPU can reach what.
///
/// Each of a machine's processes has one. A GPU's memory has the same address in all, but only
/// those that hold it can reach it.
class AllocationTable {
 public:
  /// `system` must outlive it. Whatever peer access there is starts enabled.
  explicit AllocationTable(const SystemInfo& system);
  /// For another process on the same machine, which must outlive it.
  AllocationTable(const AllocationTable& sibling, DistantProcess& process);
  AllocationTable(const AllocationTable&) = delete;
  AllocationTable& operator=(const AllocationTable&) = delete;
  ~AllocationTable() { std::erase(common_->tables, this); }

  // These throw OutOfMemory.
  Address allocate(GpuId gpu, Bytes size);
  call::MapHost allocate_pinned(Bytes size);
  /// The arena must have been added.
  Address allocate_managed(Bytes size);
  ManagedArena& add_managed();
  /// None of the bytes may be pinned yet.
  call::MapHost pin(std::span<std::byte> bytes);

  /// Takes one more hold on a GPU's allocation, which any process may have made.
  void hold(Address start) { ++holds_[start]; }
  /// Gives one up. Returns whether it was the last of any process's, so that the memory is free.
  bool free_device(Address start);
  call::FreeManaged free_managed(const Allocation& allocation);
  /// Returns the place that the pages had in the host's window.
  Address unpin(Address start);

  /// Once for each hold.
  [[nodiscard]] std::vector<KnownMemory> all() const;
  /// Nothing may be left in them.
  void drop_pinned_pages() { pool_.clear(); }

  /// Replaces any that starts there.
  void map(const MappedRange& mapping);
  void unmap(Address start);
  /// Null if none holds the address.
  [[nodiscard]] const MappedRange* mapping_at(Address address) const;

  /// The allocation that holds the address. Pageable memory is none, nor is another process's.
  /// A mapping counts as one with those that follow it without a gap.
  [[nodiscard]] std::optional<KnownMemory> find(Address address) const;
  [[nodiscard]] bool overlaps_pinned(Allocation bytes) const;
  [[nodiscard]] const AllocationMap& memory_of(GpuId gpu) const {
    return common_->memories[index_of(gpu)];
  }
  /// Null until it is added.
  [[nodiscard]] ManagedArena* managed() const { return common_->managed.get(); }
  void watch_host_pages_with(std::function<void(const HostPagesNote&)> watcher) {
    host_watcher_ = std::move(watcher);
  }
  /// Tells the watchers of all processes that have managed memory, since they may share a page.
  void note_host_pages(const HostPagesNote& note) const;
  /// What the machine calls a pointer to the program's own memory.
  [[nodiscard]] Address name_of_own(Address pointer) const {
    return process_ != nullptr ? process_->name_of(pointer) : pointer;
  }

  void enable_peer(GpuId from, GpuId to, bool is_enabled) {
    views_[index_of(from)].disabled[index_of(to)] = !is_enabled;
    views_[index_of(from)].note_loss();
  }
  [[nodiscard]] bool is_peer_enabled(GpuId from, GpuId to) const {
    return !views_[index_of(from)].disabled[index_of(to)];
  }
  /// Opens a GPU's allocation to these peers alone, whatever access is enabled, as a pool does.
  void set_access(Address start, GpuSet peers);
  /// Whether the program has allowed the GPU this address of a GPU's, in either way.
  [[nodiscard]] bool is_open_to(GpuId gpu, Address address) const;
  [[nodiscard]] const isa::MemoryView& view_from(GpuId gpu) const { return views_[index_of(gpu)]; }

 private:
  class View final : public isa::MemoryView {
   public:
    View(const AllocationTable& table, GpuId gpu) : table_(table), gpu_(gpu) {}
    [[nodiscard]] GpuId gpu() const override { return gpu_; }
    [[nodiscard]] std::optional<isa::Region> nearest(Address address) const override;
    [[nodiscard]] std::optional<isa::Margin> margin_at(const Allocation& access,
                                                       bool writes) const override;

    GpuSet disabled;

   private:
    [[nodiscard]] std::optional<isa::Region> nearest_on_host(Address address) const;
    [[nodiscard]] std::optional<isa::Region> following(Address address) const;
    [[nodiscard]] isa::Region on_gpu(const Allocation& allocation) const;
    [[nodiscard]] isa::Region through(const MappedRange& mapping) const;

    const AllocationTable& table_;
    GpuId gpu_;
  };

  struct PinnedBuffer {
    isa::Region region;
    bool is_registered = false;
    std::optional<MappedPages> own_pages{};  ///< If it is too large for the pool.
  };

  /// What all processes of a machine share.
  struct Common {
    std::vector<AllocationMap> memories{};
    /// What was freed of the GPUs' memory and the pools, until its addresses are used again.
    std::map<Address, Bytes> freed{};
    Address next_host_place = kHostWindow;
    Bytes pinned_so_far{};
    std::unique_ptr<ManagedArena> managed{};
    std::vector<AllocationTable*> tables{};
  };

  AllocationTable(const SystemInfo& system, std::shared_ptr<Common> common,
                  DistantProcess* process);

  /// For the start of device or managed memory.
  [[nodiscard]] bool is_of_other_process(Address start) const;
  void note_loss();
  /// Gives bytes their place in the host's window, which depends only on the buffers' order and
  /// sizes.
  call::MapHost place_on_host(Address start, Bytes size);

  // address_margins.cpp
  /// The allocation, with what a card lets kernels reach on either side of it.
  [[nodiscard]] Allocation mapped_around(const Allocation& allocation) const;
  [[nodiscard]] Address place_of_stray(const isa::Region& nearest, const Allocation& access,
                                       bool writes) const;
  [[nodiscard]] std::optional<Allocation> freed_at(Address address) const;
  void forget_freed(const Allocation& reused);

  const SystemInfo& system_;
  std::shared_ptr<Common> common_;
  DistantProcess* process_;
  std::map<Address, unsigned> holds_;  ///< On device and managed memory.
  std::map<Address, PinnedBuffer> pinned_;
  std::map<Address, GpuSet> own_access_;
  std::map<Address, MappedRange> mappings_;
  PinnedPool pool_{common_->pinned_so_far, process_};
  bool has_managed_ = false;
  std::function<void(const HostPagesNote&)> host_watcher_;
  std::deque<View> views_;
};

}  // namespace weft
