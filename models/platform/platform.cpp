#include "models/platform/platform.h"

#include <algorithm>

#include "sim/core/schema.h"

namespace weft {

void PlatformParams::describe(Schema& schema) {
  schema.number("gpus", gpus, {1, kMaxGpus}, "GPUs, all alike");
  schema.choice(
      "peer_access", peer_access,
      {{"none", PeerAccess::None}, {"pcie", PeerAccess::Pcie}, {"nvlink", PeerAccess::Nvlink}},
      "How one GPU reaches another; with none, copies are staged in host memory");
  schema.group("gpu", gpu);
  schema.group("host", host);
  schema.group("queues", queues);
  schema.group("pcie", pcie);
  schema.group("nvlink", nvlink);
}

SystemInfo PlatformParams::info() const {
  SystemInfo info{std::vector(gpus, gpu.device_info()),
                  std::vector(gpus, std::vector(gpus, peer_access))};
  for (unsigned index = 0; index < gpus; ++index) {
    info.peers[index][index] = PeerAccess::Nvlink;
  }
  return info;
}

Platform::Platform(const PlatformParams& params, MachineOptions options)
    : options_(std::move(options)),
      info_(params.info()),
      host_("host", params.host, options_, {spans(), "host", "API calls"}),
      queues_("queues", params.queues,
              {params.gpu.copy.engines, params.peer_access != PeerAccess::None}, activity_),
      // A port for each GPU, then one for the host's memory.
      root_complex_("root_complex", params.gpus + 1, Time{},
                    [memory = params.gpus](std::optional<GpuId> owner) {
                      return owner ? index_of(*owner) : memory;
                    }) {
  host_.queues.bind(queues_);
  host_.memory().fabric.connect(root_complex_.ports.back());
  queues_.copies().pageable_up.bind(host_.pageable_up());
  queues_.copies().pageable_down.bind(host_.pageable_down());
  if (params.peer_access == PeerAccess::Nvlink && params.gpus > 1) {
    nvswitch_.emplace("nvswitch", params.gpus, Time{},
                      [](std::optional<GpuId> owner) { return index_of(owner.value()); });
  }
  for (unsigned index = 0; index < params.gpus; ++index) {
    add_gpu(params, GpuId{index});
  }
  if (options_.on_progress) {
    simulation_.on_heartbeat([this] {
      Progress progress{now() - host_.run_start()};
      for (const Gpu& gpu : gpus_) {
        progress.warp_instructions += gpu.warp_instructions();
      }
      options_.on_progress(progress);
    });
  }
}

void Platform::add_gpu(const PlatformParams& params, GpuId id) {
  const std::string name = place_name(id);
  const Gpu::Surroundings surroundings{id, nvswitch_.has_value(), options_.moves_data, spans()};
  Gpu& gpu = gpus_.emplace_back(name.c_str(), params.gpu, surroundings);
  queues_.gpus.bind(gpu.kernels());
  for (CopyEngine& engine : gpu.copy_engines()) {
    queues_.copies().engines.bind(engine);
  }
  add_link(params.pcie, {"host", name}, {&root_complex_.ports[index_of(id)], &gpu.pcie()});
  if (nvswitch_) {
    add_link(params.nvlink, {"nvswitch", name}, {&nvswitch_->ports[index_of(id)], &gpu.nvlink()});
  }
}

void Platform::add_link(const Link::Params& params, const std::array<std::string, 2>& names,
                        const std::array<FabricPort*, 2>& ports) {
  Link& link = links_.emplace_back((names[0] + "_to_" + names[1]).c_str(), params, names, spans());
  link.ends[0].connect(*ports[0]);
  link.ends[1].connect(*ports[1]);
}

void Platform::perform(const Call& call) {
  host_.perform(call);
  if (std::holds_alternative<call::BeginRun>(call)) {
    forget_activity();
  }
}

void Platform::forget_activity() {
  activity_ = {};
  for_each_counter([](const std::string&, Counter& counter) { counter.reset(); });
  for (Link& link : links_) {
    link.reset_records();
  }
  for (Gpu& gpu : gpus_) {
    for (CopyEngine& engine : gpu.copy_engines()) {
      engine.forget_busy();
    }
  }
}

void Platform::for_each_counter(
    const std::function<void(const std::string&, Counter&)>& visit) const {
  const auto visit_all = [&](const Component& component) {
    const std::string owner = component.name();
    component.for_each_counter([&](Counter& counter) { visit(owner, counter); });
  };
  visit_all(host_);
  std::for_each(gpus_.begin(), gpus_.end(), visit_all);
}

Activity Platform::activity() const {
  Activity activity = activity_;
  const Time start = host_.run_start();
  activity.duration = now() - start;
  activity.host_busy = host_.busy();
  const auto from_start = [&](Interval& when) { when = {when.start - start, when.end - start}; };
  const auto order_by_start = [&](auto& records) {
    for (auto& record : records) {
      from_start(record.when.value());
    }
    std::stable_sort(records.begin(), records.end(),
                     [](auto& a, auto& b) { return a.when->start < b.when->start; });
  };
  order_by_start(activity.kernels);
  order_by_start(activity.copies);
  for (Span& span : activity.spans) {
    from_start(span.when);
  }
  // Modules that act at one instant add their spans in no fixed order.
  std::stable_sort(activity.spans.begin(), activity.spans.end(), [](auto& a, auto& b) {
    return std::tie(a.group, a.track) < std::tie(b.group, b.track);
  });
  for (const Link& link : links_) {
    for (const LinkRecord& direction : link.records()) {
      activity.links.push_back(direction);
    }
  }
  for (unsigned index = 0; index < gpus_.size(); ++index) {
    activity.gpus.push_back(record_of(GpuId{index}));
  }
  for_each_counter([&](const std::string& owner, const Counter& counter) {
    activity.counters[owner + "." + std::string(counter.info().name)] += counter.value();
  });
  return activity;
}

GpuRecord Platform::record_of(GpuId id) const {
  std::vector<Interval> kernels;
  for (const KernelRecord& kernel : activity_.kernels) {
    if (kernel.gpu == id) {
      kernels.push_back(kernel.when.value());
    }
  }
  const Gpu& gpu = gpus_[index_of(id)];
  return {covered_time(kernels), gpu.copying_time(), gpu.part_use()};
}

}  // namespace weft
