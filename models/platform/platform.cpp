#include "models/platform/platform.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/observers/source_lines.h"
#include "models/observers/stale_reads.h"
#include "models/observers/timeline.h"
#include "models/platform/part_loads.h"
#include "sim/checks/machine_observers.h"
#include "sim/region/time_cuts.h"

namespace weft {
namespace {

bool reports_host_touch(const Call& call) {
  const auto* submit = std::get_if<call::Submit>(&call);
  const auto* migration =
      submit != nullptr ? std::get_if<MigrateCommand>(&submit->command) : nullptr;
  return migration != nullptr && migration->cause != MigrateCommand::Cause::Prefetch;
}

}  // namespace

Platform::Platform(const ModuleName& name, const PlatformParams& params, MachineOptions options,
                   std::vector<Allocation> devices)
    : sc_module(name),
      options_(std::move(options)),
      hardware_(params.hardware()),
      info_(params.info()),
      paging_(params.vm),
      paging_costs_(params.paging_costs),
      splitter_(params.unified
                    ? GridSplitter(hardware_, params.block_spread.make(policies_, "block_spread"))
                    : GridSplitter()),
      windows_(options_.workers, params.gpus),
      memory_(params.gpus, params.unified),
      observers_(make_observers(params)),
      host_("host", params.host, options_, memory_, {host_parts_, params.beside_memory, observers_},
            path_),
      queues_("queues", params.queues,
              {hardware_, memory_, splitter_, activity_, path_, observers_}),
      pager_("pager", {paging_, paging_costs_, hardware_, info_, params.unified, memory_,
                       queues_.agenda(), queues_.copies(), observers_, options_.keeps_detail}),
      topology_(params.make_topology()),
      fabric_("fabric", topology_,
              {params.topology.switch_latency, observers_,
               Jitter{options_.jitter_seed}.of(kMaxGpus), devices}) {
  info_.attached = std::move(devices);
  windows_.on_pause = std::bind_front(&Observers::tell_pause, &observers_);
  host_.queues.bind(queues_);
  queues_.pages.bind(pager_);
  queues_.backlog_to_host = std::bind_front(&Fabric::backlog_to_host, &fabric_);
  host_.memory().fabric.connect(fabric_.host_memory());
  queues_.copies().pageable_up.bind(host_.pageable_up());
  queues_.copies().pageable_down.bind(host_.pageable_down());
  for (unsigned index = 0; index < params.gpus; ++index) {
    add_gpu(params, GpuId{index});
  }
  if (topology_.multicast_switch()) {
    multicast_.emplace("multicast", params.topology.multicast, memory_.multicast())
        .fabric.connect(fabric_.multicast_port());
  }
  if (options_.region) {
    queues_.region.bind(region_.emplace(
        "region",
        OutsideWork::Surroundings{options_, hardware_, memory_, pager_, splitter_,
                                  std::bind_front(&Platform::distrust_remote_copies, this)},
        host_, std::bind_front(&Platform::warm_caches, this)));
  }
  suspects_.watch({&gpus_, &topology_, &fabric_, &host_.memory(), &pager_});
  Simulation::current().on_heartbeat([this] { beat(); });
  host_.on_standstill([this] {
    for (const Gpu& gpu : gpus_) {
      gpu.added_parts().require_all_answered();
    }
    deadlocks_.give_up(standstill().value_or(Standstill{}), host_wait());
  });
}

Observers Platform::make_observers(const PlatformParams& params) {
  Observers observers;
  if (options_.diagnoses) {
    observers.add(std::make_unique<StaleReads>(StaleReads::Surroundings{
        memory_, *options_.workers, std::bind_front(&Platform::slowest_hop, this)}));
  }
  if (options_.keeps_timeline) {
    observers.add(std::make_unique<Timeline>());
  }
  if (options_.keeps_detail) {
    observers.add(std::make_unique<SourceLines>());
  }
  checks::add_observers(observers, options_, params.analysis, true);
  return observers;
}

void Platform::add_gpu(const PlatformParams& params, GpuId id) {
  std::vector<Topology::Kind> links;
  for (const Topology::Hop hop : topology_.ports_of(topology_.node_of(id))) {
    links.push_back(topology_.edges()[hop.edge].kind);
  }
  Gpu::Surroundings surroundings{.id = id,
                                 .links = links,
                                 .link_towards = std::bind_front(&Platform::link_towards, this, id),
                                 .moves_data = options_.moves_data,
                                 .keeps_spans = options_.keeps_timeline,
                                 .beside_memory = params.beside_memory,
                                 .vm = paging_.mmu,
                                 .directory = params.has_directories ? &params.directory : nullptr,
                                 .observers = observers_,
                                 .jitter = Jitter{options_.jitter_seed}.of(index_of(id)),
                                 .memory = memory_,
                                 .runner = windows_,
                                 .path = path_};
  if (options_.samples) {
    surroundings.on_untimed_progress = std::bind_front(&Platform::note_untimed_progress, this);
  }
  Gpu& gpu = gpus_.emplace_back(place_name(id).c_str(), params.gpu_at(index_of(id)), surroundings);
  queues_.kernels().gpus.bind(gpu.kernels());
  pager_.mmus.bind(gpu.mmu());
  gpu.mmu().driver.bind(pager_);
  if (params.unified) {
    gpu.stop_sampling("runs on unified GPUs");
  }
  for (unsigned index = 0; CopyEngine & engine : gpu.copy_engines()) {
    CopyRouter& router = queues_.copies();
    (index++ < gpu.params().copy.engines ? router.engines : router.page_engines).bind(engine);
  }
  for (std::size_t link = 0; link < links.size(); ++link) {
    gpu.link_port(link).connect(fabric_.end_at(id, link));
  }
}

std::size_t Platform::link_towards(GpuId from, Address address) const {
  if (is_multicast(address)) {
    if (!multicast_) {
      throw InputError("a kernel accesses a multicast address, and this system has no multicast");
    }
    return topology_.port_to_neighbour(topology_.node_of(from), *topology_.multicast_switch())
        .value();
  }
  const Location location = allocated_on(address);
  // The executor checks its addresses, but a trace's can be any.
  if (location && index_of(*location) >= hardware_.gpu_count()) {
    throw InputError(
        fmt::format("a kernel accesses {}, which this system lacks", place_name(location)));
  }
  return topology_.port_towards(topology_.node_of(from), topology_.node_of(location));
}

void Platform::beat() {
  constexpr unsigned kBeatsPerReport = 8;
  constexpr unsigned kBeatsPerRelease = 128;
  constexpr std::size_t kMostGpusToKeep = 8;
  // A user's device may yet write what the kernels poll.
  if (info_.attached.empty()) {
    deadlocks_.check([this] { return standstill(); }, [this] { return host_wait(); });
  }
  if (options_.keeps_detail) {
    sampler_.offer(now(), gpus_);
  }
  // With few GPUs, keeping their memory for the next kernel is worth more.
  if (++beats_ % kBeatsPerRelease == 0 && gpus_.size() > kMostGpusToKeep) {
    for (Gpu& gpu : gpus_) {
      gpu.release_unused_memory();
    }
  }
  if (options_.on_progress && beats_ % kBeatsPerReport == 0) {
    reported_instructions_ = region_ ? region_->outside().warp_instructions() : 0;
    for (const Gpu& gpu : gpus_) {
      reported_instructions_ += gpu.warp_instructions();
    }
    options_.on_progress(progress({}, 0));
  }
}

void Platform::note_untimed_progress(Time ahead, std::uint64_t warp_instructions) const {
  host_.check_time_limit(ahead);
  // Windows are open meanwhile.
  observers_.tell_pause(windows_.settled());
  if (options_.on_progress) {
    options_.on_progress(progress(ahead, warp_instructions));
  }
}

Progress Platform::progress(Time ahead, std::uint64_t warp_instructions) const {
  return {now() + ahead - host_.run_start(), reported_instructions_ + warp_instructions, [this] {
            Outlook outlook = queues_.outlook();
            outlook.host = host_.doing();
            return outlook;
          }};
}

void Platform::warm_caches(std::span<const Touch> touches) {
  std::map<GpuId, std::vector<Touch>> by_gpu;
  for (const Touch& touch : touches) {
    if (const Location home = allocated_on(memory_.present_frame(touch.line));
        home && index_of(*home) < gpus_.size()) {
      by_gpu[*home].push_back(touch);
    }
  }
  for (const auto& [gpu, own] : by_gpu) {
    gpus_[index_of(gpu)].warm(own);
  }
}

std::optional<Standstill> Platform::standstill() {
  if (!host_.is_blocked() || !queues_.is_settled() || !pager_.is_idle()) {
    return std::nullopt;
  }
  const Home& memory = host_.memory().home();
  Standstill standstill{memory.atomic_changes(), memory.held_waits(), {}};
  if (region_ && !region_->outside().add_to(standstill)) {
    return std::nullopt;
  }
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
  if (allocated_on(to) == from) {
    return "the crossbar of " + place_name(from);
  }
  const LinkRecord link = fabric_.busiest_hop(from, allocated_on(to));
  return fmt::format("the link from {} to {}", link.from, link.to);
}

void Platform::perform(const Call& call, HostProgram& program) {
  if (Simulation::current().is_borrowed() && now() != last_call_end_) {
    host_.note_time_passed();
  }
  Submission attached{.command = {}, .grid = take_grid_of(call, program), .program = &program};
  attached.launch = attached.grid ? launches_++ : 0;
  attached.ticket = region_ ? region_->admit(call, program, attached.grid.get()) : RegionTicket{};
  attached.grid = observers_.tell(call, program, attached.grid, !attached.ticket.is_outside);
  host_.perform(call, std::move(attached));
  last_call_end_ = now();
  map_memory(call, program, memory_);
  note_memory_call(call, program);
  if (std::holds_alternative<call::BeginRun>(call)) {
    forget_activity();
  }
}

void Platform::note_memory_call(const Call& call, HostProgram& program) {
  pager_.note_call(call, program);
  // The driver puts a module's variables into a new allocation by itself.
  if (std::holds_alternative<call::Allocate>(call) || reports_host_touch(call)) {
    distrust_remote_copies();
  } else if (std::holds_alternative<call::Free>(call)) {
    for (Gpu& gpu : gpus_) {
      gpu.mmu().clear_tlbs();
    }
  } else if (std::holds_alternative<call::AllocateManaged>(call)) {
    for (Gpu& gpu : gpus_) {
      gpu.stop_sampling("could touch managed memory");
    }
  }
}

void Platform::distrust_remote_copies() {
  for (Gpu& gpu : gpus_) {
    gpu.remote_port().distrust_copies();
  }
}

void Platform::forget_activity() {
  activity_ = {};
  launches_ = 0;
  observers_.start_run(now());
  sampler_ = {};
  for_each_counter([](const std::string&, Counter& counter) { counter.reset(); });
  fabric_.reset_records();
  pager_.forget_counts();
  std::ranges::for_each(gpus_, &Gpu::forget_work);
}

void Platform::for_each_counter(
    const std::function<void(const std::string&, Counter&)>& visit) const {
  const auto visit_all = [&](const auto& component, const std::string& owner) {
    component.for_each_counter([&](Counter& counter) { visit(owner, counter); });
  };
  visit_all(host_, host_.basename());
  visit_all(pager_, host_.basename());
  if (multicast_) {
    visit_all(*multicast_, host_.basename());
  }
  for (Counter* counter : policies_.own_counters()) {
    visit(host_.basename(), *counter);
  }
  for (const Gpu& gpu : gpus_) {
    visit_all(gpu, gpu.basename());
  }
}

Activity Platform::activity() const {
  Activity activity = activity_;
  std::ranges::move(queues_.kernels().running(), std::back_inserter(activity.kernels));
  observers_.report(activity);
  activity.paging = pager_.record();
  Traffic traffic;
  for (unsigned index = 0; index < gpus_.size(); ++index) {
    activity.gpus.push_back(record_of(GpuId{index}, activity.kernels));
    gpus_[index].added_parts().add_spans(activity.spans);
    gpus_[index].settle_accounts();
    gpus_[index].read_unsettled();
    traffic.add(gpus_[index].traffic());
  }
  activity.traffic = traffic.records();
  cut_to(region_ ? region_->covered()
                 : std::vector{CoveredTime{host_.run_start(), host_.present(), host_.use()}},
         activity);
  const auto by_start = [](auto& a, auto& b) { return a.when->start < b.when->start; };
  std::ranges::stable_sort(activity.kernels, by_start);
  std::ranges::stable_sort(activity.copies, by_start);
  // Modules that act at one instant add their spans in no fixed order.
  std::stable_sort(activity.spans.begin(), activity.spans.end(), [](auto& a, auto& b) {
    return std::tie(a.group, a.track) < std::tie(b.group, b.track);
  });
  activity.links = fabric_.records();
  if (region_) {
    activity.region = region_->record();
    region_->outside().add_findings(activity.findings);
  }
  for_each_counter(std::bind_front(&Activity::add_counter, &activity));
  std::vector<GpuEnergyInput> energies;
  std::ranges::transform(gpus_, std::back_inserter(energies), &Gpu::energy_input);
  add_energy(energies, activity);
  return activity;
}

void Platform::cut_to(const std::vector<CoveredTime>& covered, Activity& activity) const {
  TimeCuts cuts;
  std::vector<StepLog::Stretch> stretches;
  for (const auto& [start, end, host] : covered) {
    cuts.add({start, end.time});
    stretches.push_back({start, end});
    activity.host_busy += host.in_calls;
    activity.host_work += host.in_own_work;
  }
  activity.duration = cuts.length();
  activity.critical_path = path_.steps().parts(stretches);
  if (options_.keeps_timeline) {
    std::ranges::move(path_.steps().spans(stretches), std::back_inserter(activity.spans));
  }
  for (KernelRecord& kernel : activity.kernels) {
    kernel.when = cuts.shown(kernel.when.value());
  }
  for (CopyRecord& copy : activity.copies) {
    copy.when = cuts.shown(copy.when.value());
  }
  std::erase_if(activity.spans, [&](const Span& span) {
    return span.when.length() != Time{} && cuts.shown(span.when).length() == Time{};
  });
  for (Span& span : activity.spans) {
    span.when = cuts.shown(span.when);
  }
  for (PagesPlaced& placed : activity.paging.value().history) {
    placed.when = cuts.shown(placed.when);
  }
  for (GpuRecord& gpu : activity.gpus) {
    for (UseSample& sample : gpu.samples) {
      sample.when = cuts.shown(sample.when);
    }
  }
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
