#include "models/platform/gpu.h"

#include "models/base/window_runner.h"
#include "sim/core/schema.h"

namespace weft {

void Gpu::Params::describe(Schema& schema) {
  schema.text("name", name, "What reports call it");
  schema.choice("architecture", architecture,
                {{"sm_80", 80}, {"sm_86", 86}, {"sm_89", 89}, {"sm_90", 90}},
                "The machine code that it runs");
  schema.number("sms", sms, {1, 1024}, "Streaming multiprocessors");
  schema.number("clock", clock, {1_MHz, 100'000_MHz}, "Of the SMs, the crossbar and the L2");
  schema.number("run_ahead", run_ahead, {1_cycles, 100'000_cycles},
                "The longest window that a part simulates at a stretch; it changes no time of a "
                "run that ends");
  schema.group("dispatch", dispatch);
  schema.group("clusters", clusters);
  schema.group("sm", sm);
  schema.group("l1", l1);
  schema.group("tlb", tlb);
  schema.group("crossbar", crossbar);
  schema.group("l2", l2);
  schema.group("dram", dram);
  schema.group("memory_pins", memory_pins);
  schema.group("copy", copy);
  schema.group("energy", energy);
  for (PartChoice* path :
       {&sm_to_l1, &l1_to_crossbar, &l2_to_dram, &crossbar_to_remote, &gpu_to_fabric}) {
    schema.group(section_of(path->position()), *path);
  }
}

DeviceInfo Gpu::Params::device_info() const {
  return {
      name,        architecture,     sms,     clock, dram.size, l2.size, sm.limits, 1, copy.engines,
      memory_pins, l2.partition_run, clusters};
}

Cycles Gpu::Params::longest_window() const {
  return std::min({dispatch.latency, crossbar.latency, dram.way_there(Clock{clock})});
}

Gpu::Gpu(const ModuleName& name, const Params& params, const Surroundings& surroundings)
    : Component(name),
      params_(params),
      id_(surroundings.id),
      shop_(id_, Clock{params.clock}, surroundings.keeps_spans),
      sampling_{*this,
                id_,
                params.device_info(),
                params.dram.bandwidth,
                surroundings.memory,
                surroundings.runner.workers(),
                surroundings.on_untimed_progress,
                std::bind_front(&Gpu::warm, this)},
      domain_(
          "clock", params.clock,
          surroundings.observers.order() == Observer::Order::InTime ? 1_cycles : params.window(),
          &surroundings.runner),
      command_processor_("command_processor", domain_, params.dispatch, params.device_info(),
                         params.sm.lsu.cluster.shortest_latency(), surroundings.jitter.of(0)),
      crossbar_("crossbar", params.crossbar, params.l2.slice_mapping(), params.l2.slices, id_,
                surroundings.jitter.of(1)),
      mmu_("mmu", domain_, params_.tlb,
           {id_, params.sms, surroundings.vm, surroundings.memory, crossbar_,
            static_cast<SourceId>(params.sms + 1), params.longest_window()}),
      bridge_("bridge", domain_, static_cast<SourceId>(params.sms), surroundings.memory,
              surroundings.moves_data),
      remote_("remote", domain_,
              {id_, surroundings.memory, params.l2, params.crossbar_to_remote, shop_,
               surroundings.directory != nullptr}),
      hub_("hub",
           first_link_port() + surroundings.links.size() +
               (surroundings.directory != nullptr ? 1 : 0),
           Time{},
           [this, link_towards = surroundings.link_towards](Address address) {
             return hub_port_for(address, link_towards);
           }),
      fill_site_{*this, params.l2.size, surroundings.moves_data ? &surroundings.memory : nullptr,
                 [this] {
                   const auto holds_wait = [](const L2Slice& slice) {
                     return slice.home().held_waits() != 0;
                   };
                   return command_processor_.is_idle() && std::ranges::none_of(slices_, holds_wait)
                              ? std::optional{command_processor_.kernels_ended() +
                                              bridge_.payloads_taken()}
                              : std::nullopt;
                 }} {
  if (surroundings.observers.order() != Observer::Order::Any &&
      (surroundings.observers.want(Observer::Event::Issues) ||
       surroundings.observers.want(Observer::Event::Accesses))) {
    domain_.keep_to_one_thread();
  }
  if (sampling_.on_progress) {
    command_processor_.sample_at(sampling_);
  }
  if (params.l2.cold_kernels) {
    command_processor_.on_lone_start = [this] { std::ranges::for_each(slices_, &L2Slice::forget); };
  }
  add_sms(surroundings.observers);
  add_memory_system(surroundings);
  if (surroundings.directory != nullptr) {
    add_directory(*surroundings.directory);
  }
  add_link_parts(surroundings);
  // These must see every line that is written.
  const bool is_watched = directory_ || surroundings.observers.want(Observer::Event::Accesses) ||
                          !shop_.meters().empty() || slices_.front().home().needs_all_writes();
  for (unsigned index = 0; index < 2 * params.copy.engines; ++index) {
    const Track track(surroundings.observers, place_name(surroundings.id),
                      numbered(index < params.copy.engines ? "copy engine " : "page engine ",
                               index % params.copy.engines));
    CopyEngine& engine =
        copy_engines_.emplace_back(numbered("copy_engine", index).c_str(), params.copy,
                                   surroundings.memory, track, surroundings.path);
    engine.on_address = std::bind_front(&Mmu::note_copy, &mmu_);
    engine.fill_site = is_watched ? nullptr : &fill_site_;
    engine.fabric.connect(hub_.ports[kFirstEnginePort + index]);
  }
}

std::size_t Gpu::hub_port_for(Address address,
                              const std::function<std::size_t(Address)>& link_towards) const {
  if (allocated_on(address) != id_) {
    return first_link_port() + link_towards(address);
  }
  return directory_ && offset_in_window(address) == Directory::kPort ? hub_.ports.size() - 1
                                                                     : kMemoryPort;
}

void Gpu::add_sms(const Observers& observers) {
  for (unsigned index = 0; index < params_.sms; ++index) {
    const SmMemory::Surroundings surroundings{
        params_.l1, params_.crossbar, params_.sm_to_l1, params_.l1_to_crossbar, shop_, observers,
        index,      params_.sms};
    Sm& sm = sms_.emplace_back(numbered("sm", index).c_str(), domain_, params_.sm,
                               params_.dispatch.latency, surroundings, cluster_network_);
    command_processor_.sms.bind(sm.orders);
    sm.reports.bind(command_processor_.reports);
    sm.memory().port().requests.bind(mmu_.add_sm(sm));
    crossbar_.requesters.bind(sm.memory().port().replies);
  }
}

void Gpu::add_memory_system(const Surroundings& surroundings) {
  const L2Slice::Surroundings around_slices{
      params_.dram,
      params_.l2_to_dram,
      surroundings.memory,
      {shop_, surroundings.beside_memory, surroundings.observers}};
  bridge_.fabric.connect(hub_.ports[kMemoryPort]);
  bridge_.requests.bind(crossbar_.requests());
  crossbar_.requesters.bind(bridge_.replies);
  crossbar_.requesters.bind(mmu_.replies);
  for (unsigned index = 0; index < params_.dram.channels; ++index) {
    channels_.emplace_back(numbered("dram", index).c_str(), domain_, params_.dram,
                           static_cast<SourceId>(index), shop_);
  }
  for (unsigned index = 0; index < params_.l2.slices; ++index) {
    L2Slice& slice = slices_.emplace_back(numbered("l2_", index).c_str(), domain_, params_.l2,
                                          static_cast<SourceId>(index), around_slices);
    crossbar_.slices.bind(slice.requests);
    slice.replies.bind(crossbar_.replies());
    for (DramChannel& channel : channels_) {
      slice.channels.bind(channel.requests);
      channel.slices.bind(slice.dram_replies);
    }
  }
  crossbar_.slices.bind(remote_.requests);
  remote_.replies.bind(crossbar_.replies());
  remote_.fabric.connect(hub_.ports[kRemotePort]);
}

void Gpu::add_directory(const Directory::Params& params) {
  directory_.emplace("directory", domain_, params, crossbar_,
                     std::bind_front(&RemotePort::invalidate, &remote_));
  crossbar_.directory.bind(directory_->requests);
  crossbar_.directory.bind(directory_->replies);
  directory_->fabric.connect(hub_.ports.back());
  stop_sampling("could write lines that a directory tracks");
}

void Gpu::add_link_parts(const Surroundings& surroundings) {
  const auto links = static_cast<unsigned>(surroundings.links.size());
  for (unsigned link = 0; !params_.gpu_to_fabric.is_empty() && link < links; ++link) {
    const Place place{.index = link,
                      .count = links,
                      .is_on_nvlink = surroundings.links[link] == Topology::Kind::Nvlink};
    link_parts_
        .emplace_back(numbered("link_parts", link).c_str(), shop_, params_.gpu_to_fabric, place,
                      surroundings.moves_data)
        .to_gpu.connect(hub_.ports[first_link_port() + link]);
  }
}

void Gpu::warm(std::span<const Touch> touches) {
  // A policy or a part may count what it sees, and results are to cover the region alone.
  std::vector<std::pair<Counter*, std::uint64_t>> counts;
  for (const L2Slice& slice : slices_) {
    slice.for_each_counter(
        [&](Counter& counter) { counts.emplace_back(&counter, counter.value()); });
  }
  if (std::ranges::any_of(touches, [](const Touch& touch) { return touch.sms != 0; })) {
    std::ranges::for_each(sms_, &Sm::warm_code);
  }
  MemoryRequest request;
  for (const Touch& touch : touches) {
    using Origin = MemoryRequest::Origin;
    request.line = touch.line;
    const unsigned slice = crossbar_.slice_of(request);
    if (touch.sms != 0) {
      mmu_.warm(touch.line);
    }
    request.sectors = touch.sectors;
    request.kind = touch.kind == Touch::Kind::Read ? AccessKind::Read : AccessKind::Write;
    request.written = ByteMask::of_sectors(request.is_write() ? touch.sectors : 0);
    const Origin of_copy = touch.kind == Touch::Kind::Upload ? Origin::Upload : Origin::Fabric;
    request.origin = touch.sms != 0 ? Origin::Sm : of_copy;
    for (unsigned sm = 0; sm < 2; ++sm) {
      if ((std::max<unsigned>(touch.sms, 1) >> sm & 1) != 0) {
        request.requester = static_cast<SourceId>(sm * params_.l2.partition_run % params_.sms);
        slices_[slice].warm(request);
      }
    }
  }
  for (const auto& [counter, count] : counts) {
    counter->reset();
    counter->add(count);
  }
}

Traffic Gpu::traffic() const {
  Traffic all = remote_.traffic();
  for (const CopyEngine& engine : copy_engines_) {
    all.add(engine.traffic());
  }
  return all;
}

void Gpu::forget_work() {
  domain_.accounts().forget();
  shop_.forget_work();
  remote_.traffic() = {};
  std::ranges::for_each(copy_engines_, &CopyEngine::forget_work);
}

void Gpu::for_each_counter(const std::function<void(Counter&)>& visit) const {
  const std::type_info* last_kind = &typeid(void);
  for (const sc_core::sc_object* child : get_child_objects()) {
    const bool is_twin = *std::exchange(last_kind, &typeid(*child)) == typeid(*child);
    if (is_twin && !domain_.has_run() && dynamic_cast<const Clocked*>(child) != nullptr) {
      continue;
    }
    if (const auto* part = dynamic_cast<const Component*>(child)) {
      part->for_each_counter(std::cref(visit));
    }
  }
}

std::uint64_t Gpu::warp_instructions() const {
  if (!domain_.has_run()) {
    return 0;
  }
  std::uint64_t total = 0;
  for (const Sm& sm : sms_) {
    total += sm.warp_instructions();
  }
  return total;
}

Time Gpu::copying_time() const {
  std::vector<Interval> intervals;
  for (const CopyEngine& engine : copy_engines_) {
    intervals.insert(intervals.end(), engine.busy().begin(), engine.busy().end());
  }
  return covered_time(intervals);
}

void Gpu::release_unused_memory() {
  const std::uint64_t kernels = command_processor_.kernels_ended();
  if (std::exchange(kernels_seen_, kernels) == kernels && command_processor_.is_idle() &&
      std::exchange(kernels_released_, kernels) != kernels) {
    for (Sm& sm : sms_) {
      sm.release_memory();
    }
  }
}

void Gpu::mark() {
  for (std::size_t index = 0; !command_processor_.is_idle() && index < sms_.size(); ++index) {
    sms_[index].mark();
  }
}

bool Gpu::add_to(Standstill& standstill) const {
  if (!command_processor_.is_settled() || !mmu_.is_idle()) {
    return false;
  }
  if (!domain_.has_run()) {
    return true;
  }
  for (std::size_t index = 0; !command_processor_.is_idle() && index < sms_.size(); ++index) {
    if (!sms_[index].orders.empty() || sms_[index].has_traffic_in_cluster()) {
      return false;
    }
    standstill.is_draining |= sms_[index].is_draining();
  }
  command_processor_.add_crowded_kernels(id_, standstill.crowded);
  for (const L2Slice& slice : slices_) {
    standstill.changes += slice.home().atomic_changes();
    standstill.parked += slice.home().held_waits();
  }
  return true;
}

}  // namespace weft
