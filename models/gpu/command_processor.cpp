#include "models/gpu/command_processor.h"

#include "sim/core/schema.h"

namespace weft {

void CommandProcessor::Params::describe(Schema& schema) {
  schema.number("launch_latency", launch_latency, {0_ns, 1000_ms},
                "From a kernel's turn in its queue until its blocks can be dealt");
  schema.number("latency", latency, {1_cycles, 100'000_cycles},
                "One way, between the command processor and an SM");
  schema.number("block_interval", block_interval, {0.01, 100'000},
                "Cycles between two blocks, over the whole GPU");
  policy.describe(schema, "policy", "Picks the SM for each block");
}

CommandProcessor::CommandProcessor(const ModuleName& name, ClockDomain& domain,
                                   const Params& params, const SmLimits& limits, unsigned sm_count,
                                   Jitter jitter)
    : Clocked(name, domain),
      params_(params),
      limits_(limits),
      jitter_(jitter),
      room_(sm_count, limits.capacity),
      policy_(params.policy.make()),
      dealer_(params.block_interval) {}

void CommandProcessor::run(KernelJob job) {
  const Time latency = params_.launch_latency + jitter_.delay(now(), params_.launch_latency);
  const Cycles ready = domain().clock().cycle_at(now() + latency);
  launches_.receive(ready + params_.latency, SourceId{}, job);
}

bool CommandProcessor::is_settled() const {
  const auto is_ending = [](const RunningKernel& kernel) { return kernel.flushes_awaited != 0; };
  return launches_.empty() && reports.empty() && (to_deal_.empty() || waits_for_room_) &&
         std::none_of(kernels_.begin(), kernels_.end(), is_ending);
}

void CommandProcessor::add_crowded_kernels(GpuId gpu, std::vector<CrowdedKernel>& crowded) const {
  for (const RunningKernel* kernel : to_deal_) {
    const isa::Grid& grid = *kernel->job.grid;
    crowded.push_back(
        {gpu, grid.kernel().name(), grid.shape().grid.volume() - kernel->blocks_started});
  }
}

Cycles CommandProcessor::advance(Cycles end) {
  while (true) {
    const Cycles next_deal = to_deal_.empty() || waits_for_room_
                                 ? Cycles::never()
                                 : std::max(cycle_, dealer_.next_free());
    const Cycles next = std::min({reports.next_arrival(), launches_.next_arrival(), next_deal});
    if (next >= end) {
      return next;
    }
    cycle_ = next;
    if (reports.next_arrival() == next) {
      take(reports.pop());
    } else if (launches_.next_arrival() == next) {
      admit(launches_.pop());
    } else {
      deal_block();
    }
  }
}

void CommandProcessor::admit(KernelJob job) {
  const SmResources need = limits_.need_of(job.grid->kernel().listing(), job.grid->shape());
  kernels_.push_back({std::move(job), cycle_, need.shared * limits_.blocks_per_sm(need), need});
  kernels_.back().has_used_sm.resize(room_.size());
  const auto after_its_betters = std::ranges::find_if(to_deal_, [&](const RunningKernel* other) {
    return other->job.priority < kernels_.back().job.priority;
  });
  waits_for_room_ = waits_for_room_ && after_its_betters != to_deal_.begin();
  to_deal_.insert(after_its_betters, &kernels_.back());
}

void CommandProcessor::deal_block() {
  RunningKernel& kernel = *to_deal_.front();
  const isa::LaunchShape& shape = kernel.job.grid->shape();
  const DispatchView view{shape, kernel.blocks_started, kernel.block_need, limits_.capacity, room_};
  const std::optional<unsigned> sm = policy_->place(view);
  if (!sm) {
    if (resident_blocks_ == 0) {
      reject_answer(BlockDispatch::kKind, "found no place for a block on an empty GPU");
    }
    waits_for_room_ = true;
    return;
  }
  if (*sm >= view.sms() || !view.fits(*sm)) {
    reject_answer(BlockDispatch::kKind, "chose an SM in which the block does not fit");
  }
  room_[*sm] -= kernel.block_need;
  ++resident_blocks_;
  dealer_.take(cycle_, 1);
  const auto kind = kernel.has_used_sm[*sm] ? SmOrder::kBlock : SmOrder::kFirstBlock;
  kernel.has_used_sm[*sm] = true;
  send(*sm, {kind, &kernel, kernel.blocks_started++});
  if (kernel.blocks_started == shape.grid.volume()) {
    to_deal_.pop_front();
  }
}

void CommandProcessor::take(const SmReport& report) {
  RunningKernel& kernel = *report.kernel;
  if (report.kind == SmReport::kFlushed) {
    if (--kernel.flushes_awaited == 0) {
      kernel.job.done(end_of(cycle_), kernel.warp_instructions);
      kernels_.remove_if([&](const RunningKernel& other) { return &other == &kernel; });
    }
    return;
  }
  room_[report.sm] += kernel.block_need;
  --resident_blocks_;
  waits_for_room_ = false;
  kernel.warp_instructions += report.warp_instructions;
  if (++kernel.blocks_finished < kernel.job.grid->shape().grid.volume()) {
    return;
  }
  for (unsigned sm = 0; sm < room_.size(); ++sm) {
    if (kernel.has_used_sm[sm]) {
      send(sm, {SmOrder::kFlush, &kernel});
      ++kernel.flushes_awaited;
    }
  }
}

void CommandProcessor::send(unsigned sm, const SmOrder& order) {
  sms[static_cast<int>(sm)]->receive(cycle_ + params_.latency, SourceId{}, order);
}

}  // namespace weft
