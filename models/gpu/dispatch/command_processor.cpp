#include "models/gpu/dispatch/command_processor.h"

#include "sim/core/schema.h"

namespace weft {

void CommandProcessor::Params::describe(Schema& schema) {
  schema.number("launch_latency", launch_latency, {0_ns, 1000_ms},
                "From a kernel's turn in its queue until its blocks can be dealt");
  schema.number("latency", latency, {1_cycles, 100'000_cycles},
                "One way, between the command processor and an SM");
  schema.number("block_interval", block_interval, {0.01, 100'000},
                "Cycles between two blocks, over the whole GPU");
  schema.number("cluster_interval", cluster_interval, {0.01, 100'000},
                "Cycles between two clusters, if their blocks take less");
  policy.describe(schema, "policy", "Picks the SM for each block that is in no cluster");
}

CommandProcessor::CommandProcessor(const ModuleName& name, ClockDomain& domain,
                                   const Params& params, const DeviceInfo& device,
                                   Cycles cluster_latency, Jitter jitter)
    : Clocked(name, domain, Role::Edge),
      params_(params),
      limits_(device.limits),
      jitter_(jitter),
      room_(device.sms, limits_.capacity),
      policy_(params.policy.make(*this, "dispatch")),
      placer_(device.clusters.groups_among(device.sms)),
      cluster_latency_(cluster_latency),
      dealer_(params.block_interval),
      cluster_dealer_(params.cluster_interval) {
  domain.after_window = [this] {
    for (const Kernel* kernel : started_) {
      kernel->job.grid->flush_printing();
    }
  };
}

void CommandProcessor::run(KernelJob job) {
  const Time usual = job.latency.value_or(params_.launch_latency);
  const Time latency = usual + jitter_.delay(now(), usual);
  const Cycles ready = domain().clock().cycle_at(now() + latency);
  launches_.receive(ready + params_.latency, SourceId{},
                    {job, domain().accounts().open(job.tally), now()});
}

KernelProgress CommandProcessor::progress_of(const isa::Grid& grid) const {
  const auto found = std::ranges::find_if(
      kernels_, [&](const Kernel& kernel) { return kernel.job.grid.get() == &grid; });
  return found == kernels_.end() ? KernelProgress{}
                                 : KernelProgress{found->blocks_finished, found->warp_instructions};
}

bool CommandProcessor::is_settled() const {
  const auto is_ending = [](const RunningKernel& kernel) { return kernel.flushes_awaited != 0; };
  return launches_.empty() && reports.empty() && !can_deal() && sampled_ends_.empty() &&
         std::none_of(kernels_.begin(), kernels_.end(), is_ending);
}

void CommandProcessor::add_crowded_kernels(GpuId gpu, std::vector<CrowdedKernel>& crowded) const {
  for (const Kernel* kernel : to_deal_) {
    if (kernel->blocks_left() != 0) {
      crowded.push_back({gpu, kernel->job.grid->kernel().name(), kernel->blocks_left()});
    }
  }
}

Cycles CommandProcessor::advance(Cycles end) {
  while (true) {
    const Cycles next_deal = can_deal() ? next_deal_at() : Cycles::never();
    const Cycles next = std::min({reports.next_arrival(), launches_.next_arrival(),
                                  sampled_ends_.next_arrival(), next_deal});
    if (next >= end) {
      return next;
    }
    cycle_ = next;
    if (reports.next_arrival() == next) {
      take(reports.pop());
    } else if (launches_.next_arrival() == next) {
      admit(launches_.pop());
    } else if (sampled_ends_.next_arrival() == next) {
      end_kernel(*sampled_ends_.pop());
    } else {
      deal();
    }
  }
}

Cycles CommandProcessor::next_deal_at() const {
  const bool is_cluster = to_deal_.front()->job.grid->shape().cluster.has_value();
  return std::max({cycle_, dealer_.next_free(), is_cluster ? cluster_dealer_.next_free() : cycle_});
}

void CommandProcessor::admit(Launch launch) {
  if (on_lone_start && kernels_.empty()) {
    on_lone_start();
  }
  KernelJob& job = launch.job;
  const SmResources need = limits_.need_of(job.grid->kernel().listing(), job.grid->shape());
  const Bytes shared =
      std::max(need.shared * limits_.blocks_per_sm(need), job.grid->shape().carveout);
  Kernel& kernel = kernels_.emplace_back(
      Kernel{{std::move(job), launch.account, cycle_, shared, need}, launch.start});
  kernel.has_used_sm.resize(room_.size());
  kernel.is_thread_safe = kernel.job.grid->is_thread_safe();
  if (!kernel.is_thread_safe) {
    domain().keep_to_one_thread();
  }
  if (kernel.job.grid->shape().cluster) {
    domain().shorten_windows(cluster_latency_);
  }
  kernel.is_early = kernel.job.follows && std::ranges::any_of(kernels_, [&](const Kernel& other) {
                      return other.job.grid == kernel.job.follows;
                    });
  if (sampling_ != nullptr) {
    for (const Kernel* other : started_) {
      other->sampler->note_other_kernel();
    }
    kernel.sampler = std::make_unique<KernelSampler>(*sampling_, kernel, histories_);
  }
  const auto after_its_betters = std::ranges::find_if(to_deal_, [&](const RunningKernel* other) {
    return other->job.priority < kernel.job.priority;
  });
  waits_for_room_ = waits_for_room_ && after_its_betters != to_deal_.begin();
  to_deal_.insert(after_its_betters, &kernel);
}

void CommandProcessor::deal() {
  Kernel& kernel = *to_deal_.front();
  if (kernel.sampler && kernel.blocks_started == 0 && begin_sampling(kernel)) {
    return;
  }
  if (!(kernel.job.grid->shape().cluster ? deal_cluster(kernel) : deal_block(kernel))) {
    if (resident_blocks_ == 0) {
      reject_answer(BlockDispatch::kKind, "found no place for a block on an empty GPU");
    }
    waits_for_room_ = true;
    return;
  }
  if (kernel.sampler) {
    for (const Kernel* other : started_) {
      if (other != &kernel) {
        other->sampler->note_other_kernel();
      }
    }
    kernel.sampler->note_block(cycle_,
                               resident_blocks_ == kernel.blocks_started - kernel.blocks_finished);
  }
  if (kernel.blocks_left() == 0 && !kernel.has_skipped()) {
    to_deal_.pop_front();
  }
}

bool CommandProcessor::begin_sampling(Kernel& kernel) {
  kernel.sampler->begin(cycle_, kernels_.size() == 1);
  if (kernel.blocks_left() != 0) {
    return false;
  }
  note_start(kernel);
  if (!kernel.sampler->fills_gpu()) {
    to_deal_.pop_front();
  }
  sampled_ends_.push(cycle_ + kernel.sampler->owed(), SourceId{}, &kernel);
  return true;
}

void CommandProcessor::note_start(Kernel& kernel) {
  started_.push_back(&kernel);
  kernel.job.grid->prepare();
  kernel.job.tally->to_first_block =
      domain().clock().time_of(cycle_ + params_.latency) - kernel.launched;
}

bool CommandProcessor::deal_block(Kernel& kernel) {
  const DispatchView view{kernel.job.grid->shape(), kernel.blocks_started, kernel.block_need,
                          limits_.capacity, room_};
  const std::optional<unsigned> sm = policy_->place(view);
  if (!sm) {
    return false;
  }
  if (*sm >= view.sms() || !view.fits(*sm)) {
    reject_answer(BlockDispatch::kKind, "chose an SM in which the block does not fit");
  }
  start_block(kernel, *sm, nullptr, 0);
  return true;
}

bool CommandProcessor::deal_cluster(Kernel& kernel) {
  if (resident_blocks_ == 0) {
    placer_.start_over();
  }
  const unsigned blocks = kernel.job.grid->shape().cluster_blocks();
  std::vector<unsigned> places = placer_.place(blocks, kernel.block_need, room_);
  if (places.empty()) {
    return false;
  }
  const std::uint64_t serial = clusters_started_++;
  RunningCluster& cluster = clusters_[serial] = {serial, std::move(places)};
  for (unsigned rank = 0; rank < blocks; ++rank) {
    start_block(kernel, cluster.sms[rank], &cluster, rank);
  }
  cluster_dealer_.take(cycle_, 1);
  return true;
}

void CommandProcessor::start_block(Kernel& kernel, unsigned sm, RunningCluster* cluster,
                                   unsigned rank) {
  if (kernel.blocks_started == 0) {
    note_start(kernel);
  }
  room_[sm] -= kernel.block_need;
  ++resident_blocks_;
  dealer_.take(cycle_, 1);
  kernel.last_deal = cycle_;
  const auto kind = kernel.has_used_sm[sm] ? SmOrder::kBlock : SmOrder::kFirstBlock;
  kernel.has_used_sm[sm] = true;
  const std::uint64_t turn = kernel.sampler ? kernel.sampler->take_turn() : kernel.blocks_started;
  ++kernel.blocks_started;
  send(sm, {kind, kernel.is_early, rank, &kernel, kernel.job.grid->shape().block_in_turn(turn),
            cluster});
}

void CommandProcessor::take(const SmReport& report) {
  auto& kernel = static_cast<Kernel&>(*report.kernel);
  if (report.kind == SmReport::kBlockFinished) {
    finish_block(kernel, report);
  } else if (report.kind == SmReport::kReleases) {
    ++kernel.releasing_blocks;
    release_if_due(kernel);
  } else if (--kernel.flushes_awaited == 0) {
    kernel.has_skipped() ? sampled_ends_.push(cycle_ + kernel.sampler->owed(), SourceId{}, &kernel)
                         : end_kernel(kernel);
  }
}

void CommandProcessor::finish_block(Kernel& kernel, const SmReport& report) {
  room_[report.sm] += kernel.block_need;
  --resident_blocks_;
  waits_for_room_ = false;
  if (RunningCluster* cluster = report.cluster;
      cluster != nullptr && ++cluster->blocks_finished == cluster->sms.size()) {
    clusters_.erase(clusters_.find(cluster->serial));
  }
  kernel.warp_instructions += report.warp_instructions;
  ++kernel.blocks_finished;
  if (kernel.sampler) {
    kernel.sampler->note_end_of_block(cycle_, report.block_start - params_.latency);
  }
  if (report.had_released) {
    --kernel.releasing_blocks;
  } else {
    release_if_due(kernel);
  }
  flush_if_due(kernel);
}

// A block that ends lets the next kernel start too.
void CommandProcessor::release_if_due(Kernel& kernel) {
  if (kernel.blocks_finished + kernel.releasing_blocks == kernel.job.grid->shape().grid.volume() &&
      !kernel.has_skipped() && kernel.job.on_release) {
    kernel.job.on_release(end_of(cycle_));
  }
}

void CommandProcessor::flush_if_due(Kernel& kernel) {
  if (kernel.blocks_finished == kernel.job.grid->shape().grid.volume() && !kernel.is_early) {
    kernel.flushes_awaited = send_to_its_sms(kernel, SmOrder::kFlush);
  }
}

unsigned CommandProcessor::send_to_its_sms(Kernel& kernel, SmOrder::Kind kind) {
  unsigned sent = 0;
  for (unsigned sm = 0; sm < room_.size(); ++sm) {
    if (kernel.has_used_sm[sm]) {
      send(sm, {.kind = kind, .kernel = &kernel});
      ++sent;
    }
  }
  return sent;
}

void CommandProcessor::end_kernel(Kernel& kernel) {
  if (kernel.has_skipped()) {
    domain().accounts().turn_all_to(kernel.account);  // For its untimed blocks' share.
  }
  KernelEnd end{end_of(cycle_),
                kernel.warp_instructions,
                {},
                kernel.sampler ? std::optional{kernel.sampler->finish(cycle_)} : std::nullopt};
  if (!end.sampling || end.sampling->untimed_blocks == 0) {
    end.work = {{kernel.issued.begin(), kernel.issued.end()},
                static_cast<unsigned>(
                    std::count(kernel.has_used_sm.begin(), kernel.has_used_sm.end(), true)),
                end_of(kernel.last_deal)};
  }
  kernel.job.done(end);
  if (!kernel.is_thread_safe) {
    domain().release_from_one_thread();
  }
  if (kernel.job.grid->shape().cluster) {
    domain().release_windows();
  }
  for (Kernel& later : kernels_) {
    if (later.is_early && later.job.follows == kernel.job.grid) {
      later.is_early = false;
      send_to_its_sms(later, SmOrder::kEarlierKernelEnded);
      flush_if_due(later);
    }
  }
  domain().accounts().close(kernel.account);
  ++kernels_ended_;
  std::erase(started_, &kernel);
  std::erase(to_deal_, &kernel);
  kernels_.remove_if([&](const Kernel& other) { return &other == &kernel; });
}

void CommandProcessor::send(unsigned sm, const SmOrder& order) {
  sms[static_cast<int>(sm)]->receive(cycle_ + params_.latency, SourceId{}, order);
}

}  // namespace weft
