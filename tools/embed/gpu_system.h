// weftsim as a module of your own `sc_main`. docs/how-to/embedding.md explains it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>
#include <vector>

#include "sim/runtime/workload.h"

namespace weft {

/// A host, its GPUs and the fabric between them. A process can have one at a time.
class GpuSystem final : public sc_core::sc_module {
 public:
  struct Config {
    /// A preset, a system's file or an experiment, as `weftsim describe` takes them.
    std::string system = "h100";
    std::vector<std::string> settings{};  ///< As those of `--set`.
    /// The size of each of your devices, in whole pages of 4 KiB.
    std::vector<Bytes> devices{};
    Path kernels{};  ///< A folder with the listings of your own kernels.
    unsigned threads = 1;
    bool keeps_timeline = false;    ///< For `timeline` and `page`.
    Time max_time = Time::never();  ///< A call throws LimitError once the run has taken longer.
  };

  /// A port of the host's root complex. Either socket may stay unbound.
  struct DevicePort {
    Address start;  ///< Where kernels and copies find the device. It sees offsets from there.
    /// Bind it to your target socket.
    tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>&
        to_device;
    /// Bind your initiator socket to it, to reach GPUs' memory and the host's by their addresses.
    tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>&
        from_device;
  };

  /// Throws InputError.
  GpuSystem(const sc_core::sc_module_name& name, const Config& config);
  ~GpuSystem() override;
  GpuSystem(const GpuSystem&) = delete;
  GpuSystem& operator=(const GpuSystem&) = delete;

  [[nodiscard]] DevicePort device(std::size_t index);

  /// Its calls take simulated time. In `sc_main` they run the simulation, your modules included,
  /// so bind all sockets first. In an SC_THREAD they wait. Only one of those may be in a call.
  Runtime& runtime();
  /// Prepares, runs and checks the workload of the config's experiment, through `runtime`.
  Verdict run_workload();

  // What has happened since `runtime().begin_run()`, in the forms that `weftsim run` gives.
  [[nodiscard]] std::map<std::string, std::uint64_t> counters() const;
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string timeline() const;
  [[nodiscard]] std::string page() const;

 private:
  struct Inside;
  std::unique_ptr<Inside> inside_;
};

}  // namespace weft
