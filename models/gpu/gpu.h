#pragma once

#include <deque>

#include "models/gpu/command_processor.h"
#include "models/gpu/sm.h"
#include "models/interconnect/switch.h"
#include "models/memory/l2_slice.h"
#include "models/memory/memory_bridge.h"
#include "models/queue/copy_engine.h"

namespace weft {

/// One GPU: its parts, and the wires between them.
class Gpu final : public Component {
 public:
  struct Params {
    std::string name = "GPU";
    unsigned architecture = 89;
    unsigned sms = 34;
    Frequency clock = 2805_MHz;
    Cycles run_ahead{1000};
    CommandProcessor::Params dispatch;
    Sm::Params sm;
    L1Cache::Params l1;
    Crossbar::Params crossbar;
    L2Slice::Params l2;
    DramChannel::Params dram;
    CopyEngine::Params copy;

    void describe(Schema& schema);
    [[nodiscard]] DeviceInfo device_info() const;
    /// `run_ahead`, or the shortest latency between two parts if that is less.
    [[nodiscard]] Cycles window() const;
  };

  struct Surroundings {
    GpuId id{};
    bool has_nvlink = false;
    bool moves_data = true;
    std::vector<Span>* spans = nullptr;
  };

  Gpu(const ModuleName& name, const Params& params, const Surroundings& surroundings);

  FabricPort& pcie() { return hub_.ports[kPciePort]; }
  FabricPort& nvlink() { return hub_.ports[kNvlinkPort]; }
  KernelRunner& kernels() { return command_processor_; }
  std::deque<CopyEngine>& copy_engines() { return copy_engines_; }

  [[nodiscard]] std::uint64_t warp_instructions() const;
  /// How long each kind of part was in use, from the counters.
  [[nodiscard]] std::vector<PartUse> part_use() const;
  [[nodiscard]] Time copying_time() const;

 private:
  enum HubPort : std::size_t { kMemoryPort, kPciePort, kNvlinkPort, kFirstEnginePort };

  void add_memory_system();
  void add_sms(GpuId id);

  Params params_;
  SparseStore store_;
  ClockDomain domain_;
  CommandProcessor command_processor_;
  std::deque<Sm> sms_;
  Crossbar crossbar_;
  std::deque<L2Slice> slices_;
  std::deque<DramChannel> channels_;
  MemoryBridge bridge_;
  Switch hub_;
  std::deque<CopyEngine> copy_engines_;
};

}  // namespace weft
