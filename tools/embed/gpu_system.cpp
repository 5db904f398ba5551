#include "tools/embed/gpu_system.h"

#include <fmt/format.h>

#include "models/interconnect/device_window.h"
#include "models/platform/platform.h"
#include "sim/driver/driver.h"
#include "sim/report/html/run_page.h"
#include "tools/experiment/experiment.h"

namespace weft {
namespace {

std::vector<Allocation> place_devices(const std::vector<Bytes>& sizes) {
  std::vector<Allocation> windows;
  Address next = kDeviceWindow;
  for (const Bytes size : sizes) {
    // An unmapped gap follows each, so that an access past its end is a fault.
    if (size == 0_B || size.count() % kHostPage.count() != 0 || size > kGpuWindowSize ||
        next + size > kDeviceWindow + kGpuWindowSize) {
      throw InputError(
          fmt::format("a device of {} bytes: each needs whole pages of {}, and all "
                      "must fit in {}",
                      size.count(), brief(kHostPage), brief(kGpuWindowSize)));
    }
    windows.push_back({next, size});
    next = next + Bytes{round_up((size + 2_MiB).count(), (2_MiB).count())};
  }
  return windows;
}

MachineOptions options_of(const GpuSystem::Config& config) {
  if (sc_core::sc_get_time_resolution() != sc_core::sc_time(1, sc_core::SC_PS)) {
    throw InputError("weftsim needs SystemC's default time resolution, a picosecond");
  }
  if (config.threads < 1 || config.threads > kMaxThreads) {
    throw InputError(
        fmt::format("{} threads is out of range; use 1 to {}", config.threads, kMaxThreads));
  }
  return {.keeps_timeline = config.keeps_timeline,
          .keeps_detail = config.keeps_timeline,
          .max_time = config.max_time,
          .workers = std::make_shared<WorkerPool>(config.threads)};
}

}  // namespace

struct GpuSystem::Inside {
  explicit Inside(const Config& config)
      : experiment(Experiment::of_either(config.system, config.settings)),
        platform("machine", experiment.system().params(), options_of(config),
                 place_devices(config.devices)) {
    for (const Allocation& window : platform.info().attached) {
      const std::size_t index = devices.size();
      devices
          .emplace_back(numbered("device", index).c_str(), window.start,
                        std::bind_front(&Inside::may_access, this))
          .fabric.connect(platform.device_port(index));
    }
    if (!config.kernels.empty()) {
      library.add_folder(config.kernels);
    }
  }

  /// The fabric checks its own addresses.
  [[nodiscard]] bool may_access(Address address, Bytes size) const {
    const auto known = driver.memory().find(address);
    return is_gpu_address(address) || (known && known->allocation.holds(address, size));
  }

  Result result() {
    Result result;
    result.title = verdict ? experiment.workload().title() : "a host program in sc_main";
    result.work = verdict ? experiment.workload().work() : WorkDone{};
    result.verdict = verdict;
    result.program = verdict ? std::nullopt : std::optional{ProgramEnd{"not checked by weftsim"}};
    result.system = experiment.system().title();
    result.backend = "sim";
    result.config = experiment.resolved();
    result.activity = driver.activity();
    result.findings = diagnose(result.activity);
    std::ranges::copy(result.activity.findings, std::back_inserter(result.findings));
    return result;
  }

  Experiment experiment;
  Simulation simulation{Simulation::Kernel::Borrowed};
  Platform platform;
  std::deque<DeviceWindow> devices;
  CodeLibrary library;
  Driver driver{platform, library};
  std::optional<Verdict> verdict;
};

GpuSystem::GpuSystem(const sc_core::sc_module_name& name, const Config& config)
    : sc_module(name), inside_(std::make_unique<Inside>(config)) {}

GpuSystem::~GpuSystem() = default;

GpuSystem::DevicePort GpuSystem::device(std::size_t index) {
  if (index >= inside_->devices.size()) {
    throw InputError(fmt::format("there is no device {}: the config's `devices` has {}", index,
                                 inside_->devices.size()));
  }
  FabricPort& port = inside_->devices[index].device;
  return {inside_->platform.info().attached[index].start, port.initiator, port.target};
}

Runtime& GpuSystem::runtime() { return inside_->driver; }

Verdict GpuSystem::run_workload() {
  Experiment& experiment = inside_->experiment;
  if (!experiment.has_workload()) {
    throw InputError("the config names a system, which has no workload; name an experiment");
  }
  Workload& workload = experiment.workload();
  experiment.locating_errors([&] { workload.prepare(runtime()); });
  runtime().begin_run();
  workload.run(runtime());
  return inside_->verdict.emplace(workload.verify());
}

std::map<std::string, std::uint64_t> GpuSystem::counters() const {
  return inside_->driver.activity().counters;
}

std::string GpuSystem::summary() const { return summary_text(inside_->result()); }

std::string GpuSystem::json() const { return result_json(inside_->result()); }

std::string GpuSystem::timeline() const { return timeline_json(inside_->driver.activity()); }

std::string GpuSystem::page() const { return html::run_page(inside_->result()); }

}  // namespace weft
