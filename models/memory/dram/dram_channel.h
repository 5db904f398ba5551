#pragma once

#include "models/base/clock_domain.h"
#include "models/base/throttle.h"
#include "models/memory/address_mapping.h"
#include "models/memory/dram_scheduler.h"
#include "models/memory/request.h"

namespace weft {

class Schema;

/// A read or write of some sectors of a line. It carries no data: the GPU's store has the bytes.
struct DramAccess {
  SourceId slice{};
  unsigned sectors = 0;
  bool is_write = false;
  std::uint64_t line = 0;  ///< Numbers the channel's lines.
  unsigned padding = 0;    ///< Sectors that only fill up its bursts.
};

/// One channel: a fixed latency, a queue, banks with open rows, and a bus with the sustained rate.
/// It omits bank groups.
class DramChannel final : public Clocked {
 public:
  struct Params {
    Bytes size = 16_GiB;
    unsigned channels = 8;
    Bandwidth bandwidth = 275_GBps;
    Time latency = 150_ns;
    unsigned queue = 64;
    unsigned banks = 16;
    Bytes row_size = 2_KiB;
    Time row_switch = 30_ns;
    Time row_cycle = 45_ns;
    Time row_interval{};
    Time turnaround{};
    Time refresh_interval = 3900_ns;
    Time refresh_time{};
    Bytes burst = 32_B;
    Bytes interleave = 128_B;
    PolicyChoice<AddressMapping> mapping{};
    PolicyChoice<DramScheduler> scheduler{};

    void describe(Schema& schema);
    void validate() const;

    [[nodiscard]] unsigned sectors_in_burst() const {
      return static_cast<unsigned>(burst.count() / kSectorBytes);
    }
    [[nodiscard]] Interleave channel_mapping() const {
      return {mapping, channels, static_cast<unsigned>(interleave.count() / kLineBytes)};
    }
    /// The latency is split between the way there and the way back.
    [[nodiscard]] Cycles way_there(const Clock& clock) const;
    [[nodiscard]] Cycles way_back(const Clock& clock) const;
  };

  DramChannel(const ModuleName& name, ClockDomain& domain, const Params& params, SourceId id);

  Input<DramAccess*> accesses{*this};
  /// Bind in the order of the slices' SourceIds.
  Outputs<DramAccess*> slices{"slices"};

 private:
  Cycles advance(Cycles end) override;
  void enqueue(Cycles arrival, DramAccess& access);
  /// Starts the request that the scheduler picks, or notes when to ask again.
  void schedule();
  void start(const DramView& view, std::size_t position);
  [[nodiscard]] Cycles next_free() const {
    return std::max(bus_.next_free(), openings_.next_free());
  }

  SourceId id_;
  Cycles way_back_;
  std::size_t queue_size_;
  std::uint64_t lines_in_row_;
  Interleave bank_mapping_;
  std::unique_ptr<DramScheduler> scheduler_;
  DramBanks banks_;
  Throttle bus_;
  Throttle openings_;
  /// From `oldest_` on: the queue, and behind it those that wait for a place in it.
  std::vector<DramRequest> requests_;
  std::size_t oldest_ = 0;
  Cycles cycle_;
  Cycles next_pick_ = Cycles::never();

  Counter read_bytes_{counters(),
                      {"dram.read_bytes", "bytes", "Read from DRAM", "dram__bytes_read.sum"}};
  Counter written_bytes_{
      counters(), {"dram.written_bytes", "bytes", "Written to DRAM", "dram__bytes_write.sum"}};
  Counter row_hits_{counters(), {"dram.row_hits", "accesses", "Found their row open"}};
  Counter row_misses_{counters(), {"dram.row_misses", "accesses", "Had to open their row"}};
  Counter turns_{counters(), {"dram.turnarounds", "turns", "Between reading and writing"}};
};

}  // namespace weft
