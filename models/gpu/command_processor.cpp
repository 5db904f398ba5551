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
}

CommandProcessor::CommandProcessor(const ModuleName& name, ClockDomain& domain,
                                   const Params& params, const SmLimits& limits, unsigned sm_count)
    : Clocked(name, domain),
      params_(params),
      limits_(limits),
      room_(sm_count, limits.capacity),
      dealer_(params.block_interval) {}

void CommandProcessor::run(KernelJob job) {
  const Cycles ready = domain().clock().cycle_at(now() + params_.launch_latency);
  launches_.receive(ready + params_.latency, SourceId{}, job);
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
  kernels_.push_back({std::move(job), need.shared * limits_.blocks_per_sm(need), need});
  kernels_.back().has_used_sm.resize(room_.size());
  to_deal_.push_back(&kernels_.back());
}

// The search goes round the SMs, so that a small grid is spread over all of them.
void CommandProcessor::deal_block() {
  RunningKernel& kernel = *to_deal_.front();
  for (std::size_t tried = 0; tried < room_.size(); ++tried) {
    const unsigned sm = std::exchange(next_sm_, next_sm_ + 1 == room_.size() ? 0 : next_sm_ + 1);
    if (!room_[sm].covers(kernel.block_need)) {
      continue;
    }
    room_[sm] -= kernel.block_need;
    dealer_.take(cycle_, 1);
    const auto kind = kernel.has_used_sm[sm] ? SmOrder::kBlock : SmOrder::kFirstBlock;
    kernel.has_used_sm[sm] = true;
    send(sm, {kind, &kernel, kernel.blocks_started++});
    if (kernel.blocks_started == kernel.job.grid->shape().grid.volume()) {
      to_deal_.pop_front();
    }
    return;
  }
  waits_for_room_ = true;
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
