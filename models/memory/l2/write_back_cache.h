#pragma once

#include <vector>

#include "models/base/throttle.h"
#include "models/memory/l2/l2_params.h"

namespace weft {

/// The built-in part of an L2 slice: sectored tags, and the timing of atomics.
///
/// With two partitions, an SM reaches a line of the other one through a slice of its own, which
/// keeps a copy. Here the line's owner keeps that copy's tag itself, in place of one that its twin
/// would keep for it. Capacity and latency come out the same, and each line still has one order.
/// A hit on a copy does not count as a use of the line, so either may outlast the other.
class WriteBackCache final : public MemoryPart {
 public:
  static constexpr unsigned kFits = positions(Position::L2);

  explicit WriteBackCache(const Place& place)
      : WriteBackCache(std::any_cast<SliceParams>(place.built_in), place.index) {}

  void on_request(MemoryRequest& request) override;
  void on_own_reply(const MemoryRequest& transfer) override;
  void look_ahead(std::span<const MemoryRequest* const> requests) const override;
  void warm(const MemoryRequest& request) override;
  void forget() override;

 private:
  /// What it keeps in the `note` of a read from DRAM.
  struct ReadNote {
    std::uint32_t slot;
    /// For a read that completes an evicted line: the sectors that are then written.
    std::uint32_t to_write;
  };

  struct Line {
    Address address;
    /// The latest read from DRAM, with the requests that wait for it behind it, youngest first. A
    /// line's reads return in order, so waiting for it is enough.
    MemoryRequest* fill = nullptr;
    ByteMask dirty;
    Cycles crossed{};        ///< Of a copy: when what was last asked for has come across.
    SectorMask present = 0;  ///< Whole, or on the way.
    SectorMask on_the_way = 0;
    bool is_passing = false;
  };

  /// What requests must have in common to be joined.
  struct Turn {
    Address line;
    SectorMask sectors = 0;
    AccessKind kind = AccessKind::Read;

    friend bool operator==(const Turn&, const Turn&) = default;
  };

  WriteBackCache(const SliceParams& params, unsigned index);

  void allocate();
  void serve(MemoryRequest& request);
  /// Whether it shares its turn at the ports with the request before it.
  bool joins_last(const MemoryRequest& request);
  /// Makes room for the tag if it is new.
  CacheTags::Slot claim(std::uint64_t tag, const MemoryRequest& cause);
  /// The same while warming, when what it replaces just vanishes.
  Line& claim_quietly(std::uint64_t tag, const MemoryRequest& cause);
  /// Notes whether the line is to be among the first to leave.
  void rank(const CacheTags::Lookup& found, const MemoryRequest& cause);
  /// Whether it comes from an SM of the other partition.
  [[nodiscard]] bool crosses(const MemoryRequest& request) const {
    return params_.partitions == 2 && request.origin == MemoryRequest::Origin::Sm &&
           (index_of(request.requester) / params_.partition_run + index_) % 2 != 0;
  }
  void drop_copy(std::uint64_t tag, SectorMask sectors);
  /// Brings the other partition's copy up to date. Returns true if that has served the request.
  bool use_copy(MemoryRequest& request, std::uint64_t tag);
  void write(MemoryRequest& request, Line& line);
  void time_atomics(MemoryRequest& request, CacheTags::Slot slot);
  /// Fetches what the request needs of the line, and replies once that is there.
  void reply_when_present(MemoryRequest& request, CacheTags::Slot slot, Cycles delay = {});
  void clean(const Line& line, const MemoryRequest& cause);
  MemoryRequest& start_read(const MemoryRequest& cause, Address line, SectorMask sectors,
                            ReadNote note);
  void start_write(Address line, SectorMask sectors);
  void reply(MemoryRequest& request, Cycles delay = {});
  void open_when_free();

  L2Params params_;
  unsigned index_;
  unsigned sectors_in_burst_;
  Throttle way_in_;
  Throttle way_out_;
  Throttle way_across_;
  Throttle atomic_unit_;
  std::vector<Throttle> line_turns_;  ///< Of atomics, by their line's number.
  Cycles atomics_end_;
  CacheTags tags_;
  std::vector<Line> lines_;
  unsigned transfers_ = 0;
  Turn last_turn_;
  unsigned in_turn_ = 0;
  bool turn_has_crossed_ = false;
  bool is_joined_ = false;  ///< Of the request that is being served.
  bool serves_copy_ = false;

  Counter copies_dram_bytes_{*this, kCopiesDramBytes};
  Counter read_misses_{*this,
                       {"l2.read_misses", "sectors", "Read, and fetched from DRAM",
                        "lts__t_sectors_op_read_lookup_miss.sum"}};
  Counter far_sectors_{*this,
                       {"l2.far_sectors", "sectors", "Moved between the partitions",
                        "lts__t_sectors_srcunit_ltcfabric.sum"}};
  Counter far_reads_{*this,
                     {"l2.far_read_sectors", "sectors", "Those of l2.far_sectors that were read"}};
  Counter atomic_cycles_{
      *this, {"l2.atomic_cycles", "slice cycles", "Atomics held its unit, or one of its lines"}};
};

}  // namespace weft
