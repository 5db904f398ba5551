#pragma once

#include <deque>

#include "models/gpu/sm/bulk_copy_unit.h"
#include "models/gpu/sm/texture_unit.h"
#include "models/gpu/sm/warp.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// An SM's memory pipeline, shared by its sub-cores, in front of shared memory and the L1.
///
/// An instruction waits in its sub-core's queue, then holds the pipeline for a cycle per pass
/// over the banks. Its effect on the L1 is applied at issue, in the same order.
class LoadStoreUnit {
 public:
  struct Params {
    Cycles interval{2};
    Cycles global_interval{1};
    Cycles store_interval{1};
    unsigned special_passes = 0;
    unsigned queue = 8;
    Cycles pass_latency{1};
    Cycles operand_latency{10};
    Cycles shared_latency{24};
    Cycles phase_latency{13};
    unsigned atomic_passes = 2;
    Cycles fence_latency{200};
    Cycles system_fence_latency{800};
    Cycles idle_fence_latency{200};
    BulkCopyUnit::Params bulk;
    ClusterPort::Params cluster;
    TextureUnit::Params texture;

    void describe(Schema& schema);
  };

  struct Listeners {
    /// A warp's scoreboards or state have changed.
    std::function<void(Warp&, Cycles)> on_change;
    /// Something that a block has given the bulk copy unit or other blocks has ended.
    std::function<void(ResidentBlock&, Cycles)> on_part_end;
    /// Its cluster's barrier lets these warps go on.
    std::function<void(ResidentBlock&, isa::WarpMask, Cycles)> on_open;
  };

  static constexpr Bytes kLocalBytesPerWarp = 1_MiB;

  LoadStoreUnit(Clocked& owner, const Params& params, const SmMemory::Surroundings& surroundings,
                ClusterNetwork& network, Listeners listeners);

  [[nodiscard]] GpuId gpu() const { return gpu_; }
  SmMemory& memory() { return memory_; }
  [[nodiscard]] const SmMemory& memory() const { return memory_; }

  /// Where the executor is to describe the next memory instruction.
  isa::MemoryAccess& next_access() { return access_; }
  /// Takes an instruction of the Shared or Global unit that at least one lane executes.
  void issue(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  /// Holds the pipeline for an instruction, and returns when that starts. Shuffles, S2R and
  /// accesses that no lane executes cross it too.
  Cycles enter(Warp& warp, const isa::Instruction& instruction, unsigned passes, Cycles cycle);
  /// When the sub-core's queue has room again.
  [[nodiscard]] Cycles room_at(unsigned sub_core) const {
    const Queue& queue = queues_[sub_core];
    return queue.starts[queue.oldest];
  }

  /// Takes an instruction of the texture unit that at least one lane executes.
  void access_texels(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  [[nodiscard]] const TextureUnit& texture() const { return texture_; }

  /// Takes the piece of a bulk copy that `next_access` describes.
  void queue_piece(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  /// Takes an instruction that closes a group of asynchronous copies, or waits for some.
  void use_groups(Warp& warp, const isa::Instruction& instruction, Cycles cycle);

  /// When it next has something to do of its own accord, or never.
  [[nodiscard]] Cycles next_event() const {
    return std::min({memory_.next_event(), bulk_.next_event(), cluster_.next_event()});
  }
  BulkCopyUnit& bulk() { return bulk_; }
  ClusterPort& cluster() { return cluster_; }
  [[nodiscard]] bool has_traffic_in_cluster() const {
    return !cluster_.is_idle() || multicasts_ != 0;
  }
  void take_reply(Cycles cycle);
  /// Calls `done` once all stores so far have taken effect, which may be at once.
  void after_stores(Cycles cycle, std::function<void(Cycles)> done);

  /// Only between kernels.
  void release_memory() {
    loads_.give_back(*spare_);
    loads_.release();
    spare_ = &loads_.take();
    bulk_.release_memory();
    memory_.release_memory();
  }

 private:
  /// When each of a sub-core's latest instructions left its queue.
  struct Queue {
    std::vector<Cycles> starts;
    std::size_t oldest = 0;
    Cycles free{};  ///< When the next one can leave.
  };

  struct StoreWaiter {
    std::uint64_t stores;
    std::function<void(Cycles)> done;
  };

  void hold_until(Cycles end) {
    busy_.add(std::max(free_, end) - free_);
    free_ = std::max(free_, end);
  }
  void access_shared(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  void access_cluster(Warp& warp, const isa::Instruction& instruction, Cycles start, Cycles end);
  void end_errand(const Errand& errand, Cycles cycle);
  void access_cached(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  /// `held_passes` do not count towards the window of the stores that the L1 holds.
  void pass_to_l1(const isa::Instruction& instruction, std::span<const LineAccess> parts,
                  bool reads, Cycles held_passes, Cycles start);
  void place_local(const Warp& warp, isa::MemoryAccess& access) const;
  [[nodiscard]] AccessSource source_of(const Warp& warp, const isa::Instruction& instruction,
                                       bool is_local, Cycles cycle) const;
  void await(Warp& warp, unsigned scoreboard, Cycles earliest_end, const Landing& landing);
  void retire_loads(Warp& warp);
  void fence(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  void end_fence_part(Warp& warp, Cycles cycle, Cycles latency) const;

  // async_copies.cpp
  void use_memory_barrier(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  /// Puts something without bytes of its own behind the warp's loads.
  void follow_loads(Warp& warp, unsigned scoreboard, Landing landing, Cycles cycle);
  Landing open_phase(ResidentBlock& block);
  void land(ResidentBlock& block, Landing landing, Cycles cycle);
  void end_bulk(WarpLoad& piece, Cycles cycle);
  void resume_after_groups(Warp& warp) const;

  isa::MemoryAccess access_{};
  Params params_;
  Cycles l1_latency_;
  unsigned tag_banks_;
  GpuId gpu_;
  unsigned sm_;
  unsigned multicasts_ = 0;  ///< Pieces for other blocks that are in the bulk copy unit.
  Clock clock_;
  Address local_memory_;  ///< Of the SM's first warp slot.
  Listeners listeners_;
  SmMemory memory_;
  ClusterPort cluster_;
  BulkCopyUnit bulk_;
  Cycles free_;
  Cycles reply_cycle_;
  std::array<Queue, kSubCores> queues_;
  Pool<WarpLoad, sizeof(WarpLoad)> loads_;
  WarpLoad* spare_ = &loads_.take();
  std::deque<StoreWaiter> store_waiters_;

  Counter busy_;
  Counter shared_accesses_;
  Counter shared_passes_;
  Counter requested_bytes_;
  Counter polls_;
  TextureUnit texture_;
};

}  // namespace weft
