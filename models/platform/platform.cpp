#include "models/platform/platform.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/platform/part_loads.h"

namespace weft {

namespace {

std::vector<unsigned> engine_counts(const PlatformParams& params) {
  std::vector<unsigned> counts;
  for (unsigned index = 0; index < params.gpus; ++index) {
    counts.push_back(params.gpu_at(index).copy.engines);
  }
  return counts;
}

}  // namespace

Platform::Platform(const PlatformParams& params, MachineOptions options)
    : options_(std::move(options)),
      info_(params.info()),
      windows_(options_.workers, params.gpus),
      host_("host", params.host, options_, {spans(), "host", "API calls"}, home(params), path_),
      queues_("queues", params.queues, info_, engine_counts(params), activity_, path_),
      topology_(params.make_topology()),
      fabric_("fabric", topology_,
              {params.topology.switch_latency, spans(), Jitter{options_.jitter_seed}.of(kMaxGpus)}),
      stale_reads_({memory_, [this](GpuId from, Address to) { return slowest_hop(from, to); }}) {
  memory_.gpus.resize(params.gpus);
  host_.queues.bind(queues_);
  queues_.backlog_to_host = std::bind_front(&Fabric::backlog_to_host, &fabric_);
  host_.memory().fabric.connect(fabric_.host_memory());
  queues_.copies().pageable_up.bind(host_.pageable_up());
  queues_.copies().pageable_down.bind(host_.pageable_down());
  for (unsigned index = 0; index < params.gpus; ++index) {
    add_gpu(params, GpuId{index});
  }
  suspects_.watch({&gpus_, &topology_, &fabric_, &host_.memory(), &queues_.pages()});
  simulation_.on_heartbeat([this] { beat(); });
  host_.on_standstill(
      [this] { deadlocks_.give_up(standstill().value_or(Standstill{}), host_wait()); });
}

void Platform::add_gpu(const PlatformParams& params, GpuId id) {
  Gpu::Surroundings surroundings{
      .id = id,
      .links = topology_.ports_of(topology_.node_of(id)).size(),
      .routes = [this, id](auto owner) { return link_towards(id, owner); },
      .moves_data = options_.moves_data,
      .spans = spans(),
      .home = home(params),
      .jitter = Jitter{options_.jitter_seed}.of(index_of(id)),
      .tally = options_.keeps_detail ? &tally_ : nullptr,
      .memory = memory_,
      .runner = windows_,
      .path = path_};
  if (options_.samples) {
    surroundings.on_untimed_progress = std::bind_front(&Platform::note_untimed_progress, this);
  }
  Gpu& gpu = gpus_.emplace_back(place_name(id).c_str(), params.gpu_at(index_of(id)), surroundings);
  queues_.gpus.bind(gpu.kernels());
  queues_.pages().gpus.bind(gpu.pages());
  gpu.pages().faults.bind(queues_.pages());
  for (CopyEngine& engine : gpu.copy_engines()) {
    queues_.copies().engines.bind(engine);
  }
  for (std::size_t link = 0; link < surroundings.links; ++link) {
    gpu.link_port(link).connect(fabric_.end_at(id, link));
  }
}

std::size_t Platform::link_towards(GpuId from, std::optional<GpuId> owner) const {
  // The executor checks its addresses, but a trace's can be any.
  if (owner && index_of(*owner) >= info_.gpu_count()) {
    throw InputError(
        fmt::format("a kernel accesses {}, which this system lacks", place_name(owner)));
  }
  return topology_.port_towards(topology_.node_of(from), topology_.node_of(owner));
}

void Platform::beat() {
  constexpr unsigned kBeatsPerReport = 8;
  constexpr unsigned kBeatsPerRelease = 128;
  constexpr std::size_t kMostGpusToKeep = 8;
  deadlocks_.check([this] { return standstill(); }, [this] { return host_wait(); });
  if (options_.keeps_detail) {
    sampler_.offer(now() - host_.run_start(), gpus_);
  }
  // With few GPUs, keeping their memory for the next kernel is worth more.
  if (++beats_ % kBeatsPerRelease == 0 && gpus_.size() > kMostGpusToKeep) {
    for (Gpu& gpu : gpus_) {
      gpu.release_unused_memory();
    }
  }
  if (options_.on_progress && beats_ % kBeatsPerReport == 0) {
    Progress progress{now() - host_.run_start()};
    for (const Gpu& gpu : gpus_) {
      progress.warp_instructions += gpu.warp_instructions();
    }
    reported_instructions_ = progress.warp_instructions;
    options_.on_progress(progress);
  }
}

void Platform::note_untimed_progress(Time ahead, std::uint64_t warp_instructions) const {
  host_.check_time_limit(ahead);
  if (options_.on_progress) {
    options_.on_progress(
        {now() + ahead - host_.run_start(), reported_instructions_ + warp_instructions});
  }
}

std::optional<Standstill> Platform::standstill() {
  if (!host_.is_blocked() || !queues_.is_settled()) {
    return std::nullopt;
  }
  const Home& memory = host_.memory().home();
  Standstill standstill{memory.atomic_changes(), memory.parked(), {}};
  for (Gpu& gpu : gpus_) {
    if (!gpu.add_to(standstill)) {
      return std::nullopt;
    }
    // A trial is about to begin, and can prove nothing until these writes have arrived.
    if (!watch().in_trial()) {
      gpu.mark();
    }
  }
  return standstill;
}

std::string Platform::host_wait() const {
  return "the host waits for " + queues_.wait_chain(host_.awaited().value().queue);
}

std::string Platform::slowest_hop(GpuId from, Address to) const {
  if (owner_of(to) == from) {
    return "the crossbar of " + place_name(from);
  }
  const LinkRecord link = fabric_.busiest_hop(from, owner_of(to));
  return fmt::format("the link from {} to {}", link.from, link.to);
}

void Platform::perform(const Call& call, HostProgram& program) {
  host_.perform(call, program);
  if (std::holds_alternative<call::BeginRun>(call)) {
    forget_activity();
  } else if (const auto* map = std::get_if<call::MapManaged>(&call)) {
    queues_.pages().on_leaving_host(
        [&program](std::uint32_t page) { program.note_leaving_host(page); });
    for (Gpu& gpu : gpus_) {
      gpu.share_managed(program.bytes_at(map->start, map->size));
    }
  } else if (const auto* freed = std::get_if<call::FreeManaged>(&call)) {
    queues_.pages().forget(freed->pages);
  } else if (const auto* pinned = std::get_if<call::MapHost>(&call)) {
    memory_.host.add(program.bytes_at(pinned->start, pinned->size));
  } else if (const auto* unpinned = std::get_if<call::UnmapHost>(&call)) {
    memory_.host.remove(unpinned->place);
  }
}

void Platform::forget_activity() {
  activity_ = {};
  tally_ = {};
  sampler_ = {};
  for_each_counter([](const std::string&, Counter& counter) { counter.reset(); });
  fabric_.reset_records();
  for (Gpu& gpu : gpus_) {
    for (CopyEngine& engine : gpu.copy_engines()) {
      engine.forget_busy();
    }
  }
}

void Platform::for_each_counter(
    const std::function<void(const std::string&, Counter&)>& visit) const {
  const auto visit_all = [&](const auto& component, const std::string& owner) {
    component.for_each_counter([&](Counter& counter) { visit(owner, counter); });
  };
  visit_all(host_, host_.name());
  visit_all(queues_, host_.name());
  for (const Gpu& gpu : gpus_) {
    visit_all(gpu, gpu.name());
  }
}

Activity Platform::activity() const {
  Activity activity = activity_;
  std::ranges::move(queues_.running_kernels(), std::back_inserter(activity.kernels));
  const Time start = host_.run_start();
  for (unsigned index = 0; index < gpus_.size(); ++index) {
    activity.gpus.push_back(record_of(GpuId{index}, activity.kernels));
  }
  activity.duration = now() - start;
  activity.host_busy = host_.busy();
  activity.host_work = host_.own_work();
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
  std::ranges::for_each(gpus_, &Gpu::read_unsettled);
  const Moment present = host_.present();
  activity.critical_path = path_.steps().parts(present, {start, now()});
  if (options_.keeps_timeline) {
    std::ranges::move(path_.steps().spans(present, {start, now()}),
                      std::back_inserter(activity.spans));
  }
  for (Span& span : activity.spans) {
    from_start(span.when);
  }
  // Modules that act at one instant add their spans in no fixed order.
  std::stable_sort(activity.spans.begin(), activity.spans.end(), [](auto& a, auto& b) {
    return std::tie(a.group, a.track) < std::tie(b.group, b.track);
  });
  activity.links = fabric_.records();
  activity.code = tally_.code();
  for (std::string& message : stale_reads_.messages(start)) {
    activity.findings.push_back({"stale-read", std::move(message)});
  }
  std::string name;
  for_each_counter([&](const std::string& owner, const Counter& counter) {
    activity.counters[name.assign(owner).append(".").append(counter.info().name)] +=
        counter.value();
  });
  return activity;
}

GpuRecord Platform::record_of(GpuId id, const std::vector<KernelRecord>& kernels) const {
  std::vector<Interval> computing;
  for (const KernelRecord& kernel : kernels) {
    if (kernel.gpu == id) {
      computing.push_back(kernel.when.value());
    }
  }
  const Gpu& gpu = gpus_[index_of(id)];
  return {covered_time(computing), gpu.copying_time(), part_use(gpu), gpu.peaks(),
          sampler_.samples_of(id)};
}

}  // namespace weft
