#pragma once

#include <deque>

#include "models/base/agenda.h"
#include "models/base/pool.h"
#include "models/base/track.h"
#include "models/interconnect/fabric_port.h"
#include "models/interconnect/traffic.h"
#include "models/queue/long_fill.h"
#include "sim/memory/address_space.h"

namespace weft {

class Schema;

/// A DMA engine. It reads a burst from wherever the source is, then writes it to the target, with a
/// bounded number of bursts under way. That bound is the back-pressure on the whole fabric.
class CopyEngine final : public Component, public CopyRunner {
 public:
  struct Params {
    unsigned engines = 2;
    Time latency = 1_us;
    Bytes burst = 4_KiB;
    Bytes window = 128_KiB;
    Bytes peer_window = 1_MiB;
    Bandwidth array_bandwidth = 420_GBps;

    void describe(Schema& schema);
  };

  CopyEngine(const ModuleName& name, const Params& params, const AddressSpace& memory, Track track,
             PathFinder& path);

  FabricPort fabric;
  /// Is told of each burst's address, which the GPU has to translate.
  std::function<void(Address)> on_address = [](Address) {};

  /// Without it, every memset goes in bursts to its end. It must outlive the engine.
  const LongFill::Site* fill_site = nullptr;

  void run(CopyJob job) override;

  /// When it was at work.
  [[nodiscard]] const std::vector<Interval>& busy() const { return busy_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }
  void forget_work() {
    busy_.clear();
    traffic_ = {};
  }

 private:
  static constexpr SourceId kItself{1};

  /// Rows of a copy whose tiles are read and written together.
  struct Band {
    std::vector<std::byte> bytes;
    Bytes offset;
    unsigned awaited = 0;  ///< Bursts.
  };
  /// Bytes that follow each other both in memory and in their band.
  struct Run {
    Address start;
    Bytes offset;
    Bytes size;
  };

  struct Burst : Payload {
    Burst() { set_extension(new CopyOrigin); }  // The payload frees its extensions.

    std::vector<std::byte> buffer;
    Bytes offset;
    Location source;
    Band* band = nullptr;
    std::vector<Run> runs;  ///< Only with a band.
  };

  void start_next();
  void send_bursts();
  /// Of the next burst, which lies in one piece on either side.
  [[nodiscard]] Bytes next_size() const;
  /// Of a burst that starts there.
  [[nodiscard]] Bytes room_at(Address start) const;
  void skip_gap();
  void send(Burst& burst, tlm::tlm_command command, Address address);
  void take_response(Burst& burst);
  void pass_long_fill();
  void finish_job();

  // copy_engine_tiles.cpp
  void send_bands(Bytes window);
  void send_band(Band& band, tlm::tlm_command command, const Strided& side);
  void take_part_of_band(Burst& burst);

  Params params_;
  const AddressSpace& memory_;
  Track track_;
  PathFinder& path_;
  Agenda agenda_;
  std::deque<CopyJob> jobs_;  ///< The first is under way.
  PathFinder::Work work_;
  Moment free_;
  Time started_;
  Bytes sent_;  ///< The offset of the next burst.
  Bytes under_way_;
  Bytes written_;
  std::optional<LongFill> long_fill_;
  Traffic traffic_;
  Pool<Burst> bursts_;
  Pool<Band> bands_;
  std::vector<Interval> busy_;
  Counter copied_{counters(), {"copy.bytes", "bytes", "Moved by its copy engines"}};
};

}  // namespace weft
