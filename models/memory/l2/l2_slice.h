#pragma once

#include <vector>

#include "models/memory/cache_tags.h"
#include "models/memory/dram/dram_channel.h"
#include "models/memory/home.h"
#include "sim/core/pool.h"
#include "sim/memory/sparse_store.h"

namespace weft {

/// One slice of the L2: sectored and write-back, and the place where accesses take effect.
///
/// A request reads or writes the GPU's store when the slice serves it. The tags only decide how
/// long the reply takes, and what DRAM must do.
///
/// With two partitions, an SM reaches a line of the other one through a slice of its own, which
/// keeps a copy. Here the line's owner keeps that copy's tag itself, in place of one that its twin
/// would keep for it. Capacity and latency come out the same, and each line still has one order.
/// A hit on a copy does not count as a use of the line, so either may outlast the other.
class L2Slice final : public Clocked {
 public:
  struct Params {
    Bytes size = 32_MiB;
    unsigned slices = 16;
    unsigned ways = 16;
    Cycles latency{27};
    double width = 32;
    double write_width = 32;
    Bytes interleave = 128_B;
    unsigned partitions = 1;
    Cycles far_latency{};
    double far_width = 32;
    Cycles sector_latency{};
    unsigned dram_accesses = 256;
    double atomic_interval = 2;
    bool uploads_write_through = false;
    Bytes remote_size{};
    CacheTags::Policies policies{};

    void describe(Schema& schema);
    void validate() const;
    [[nodiscard]] unsigned sets() const;
    [[nodiscard]] Interleave slice_mapping() const;
  };

  L2Slice(const ModuleName& name, ClockDomain& domain, const Params& params,
          const DramChannel::Params& dram, SparseStore& store, SourceId id,
          const Home::Surroundings& surroundings = {});

  Input<MemoryRequest*> requests{*this};
  Output<MemoryRequest*> replies{"replies"};
  Outputs<DramAccess*> channels{"channels"};
  Input<DramAccess*> dram_replies{*this};

  [[nodiscard]] const Home& home() const { return home_; }

 private:
  struct Transfer : DramAccess {
    CacheTags::Slot slot = 0;
    MemoryRequest* first_waiter = nullptr;
    MemoryRequest* last_waiter = nullptr;
    /// For a read that completes an evicted line: the sectors that are then written.
    SectorMask to_write = 0;
    Address evicted{};
  };

  struct Line {
    Address address;
    /// The latest read from DRAM. A line's reads return in order, so waiting for it is enough.
    Transfer* fill = nullptr;
    ByteMask dirty;
    SectorMask present = 0;  ///< Whole, or on the way.
    SectorMask on_the_way = 0;
  };

  Cycles advance(Cycles end) override;
  void look_ahead();
  void prefetch_named_by(const MemoryRequest& request);
  void serve(MemoryRequest& request);
  /// Makes room for the tag if it is new.
  CacheTags::Lookup claim(std::uint64_t tag, Address line);
  /// Brings the other partition's copy up to date. Returns true if that has served the request.
  bool use_copy(MemoryRequest& request, std::uint64_t tag);
  void read(MemoryRequest& request);
  void write(MemoryRequest& request, Line& line);
  void perform_atomics(MemoryRequest& request, CacheTags::Slot slot);
  /// Fetches what the request needs of the line, and replies once that is there.
  void reply_when_present(MemoryRequest& request, CacheTags::Slot slot, Cycles delay = {});
  void write_back(const Line& line);
  Transfer& start_transfer(Address line, SectorMask sectors, bool is_write);
  void finish_transfer(Transfer& transfer);
  void reply(MemoryRequest& request, Cycles delay = {});

  Params params_;
  SparseStore& store_;
  SourceId id_;
  Cycles way_to_dram_;
  Interleave slice_mapping_;
  Interleave channel_mapping_;
  unsigned sectors_in_burst_;
  Throttle way_in_;
  Throttle way_out_;
  Throttle way_across_;
  Throttle atomic_unit_;
  std::vector<Throttle> line_turns_;  ///< Of atomics, by their line's number.
  Cycles atomics_end_;
  CacheTags tags_;
  std::vector<Line> lines_;
  Pool<Transfer> transfers_;
  Cycles cycle_;
  Home home_;
  bool serves_copy_ = false;

  Counter copies_dram_bytes_{
      counters(), {"dram.copy_bytes", "bytes", "Moved for copies and peers, evictions included"}};
  Counter read_sectors_{
      counters(),
      {"l2.read_sectors", "sectors", "Read by SMs and copies", "lts__t_sectors_op_read.sum"}};
  Counter read_misses_{counters(),
                       {"l2.read_misses", "sectors", "Read, and fetched from DRAM",
                        "lts__t_sectors_op_read_lookup_miss.sum"}};
  Counter far_sectors_{counters(),
                       {"l2.far_sectors", "sectors", "Moved between the partitions",
                        "lts__t_sectors_srcunit_ltcfabric.sum"}};
  Counter atomics_{counters(), {"l2.atomics", "operations", "Atomics and waits, by lane"}};
  Counter atomic_cycles_{
      counters(),
      {"l2.atomic_cycles", "slice cycles", "Atomics held its unit, or one of its lines"}};
  Counter written_sectors_{counters(),
                           {"l2.written_sectors", "sectors", "Written, wholly or in part",
                            "lts__t_sectors_op_write.sum"}};
};

}  // namespace weft
