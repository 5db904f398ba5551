#include "sim/functional/functional_machine.h"

#include <fmt/format.h>

#include "sim/checks/machine_observers.h"
#include "sim/core/overloaded.h"
#include "sim/functional/functional_copy.h"
#include "sim/memory/host_bytes.h"
#include "sim/runtime/command_text.h"

namespace weft {

FunctionalMachine::FunctionalMachine(SystemInfo info, MachineOptions options,
                                     const ObserverChoice& observers)
    : info_(std::move(info)), options_(std::move(options)) {
  checks::add_observers(observers_, options_, observers, false);
}

void FunctionalMachine::perform(const Call& call, HostProgram& program) {
  const std::shared_ptr<isa::Grid> grid =
      observers_.tell(call, program, take_grid_of(call, program));
  launched_warps_ += grid ? grid->shape().warps() : 0;
  map_memory(call, program, memory_);
  std::visit(
      Overloaded{[&](const call::CreateQueue& create) { queues_.push_back({create.gpu}); },
                 [&](const call::Query&) { run_round(); }, [&](const call::Idle&) { run_round(); },
                 [&](const call::Submit& command) { submit(command, program, grid); },
                 [&](const call::Synchronize& wait) { run_until(wait.until); },
                 [&](const call::Sleep& asleep) { sleep(asleep.duration); },
                 [&](const call::BeginRun&) {
                   activity_ = {};
                   launches_ = 0;
                   run_start_ = now();
                   observers_.start_run(now());
                 },
                 [](const auto&) {}},
      call);
}

std::optional<Time> FunctionalMachine::recorded_time(QueuePosition position) const {
  const auto& recorded = queues_[index_of(position.queue)].recorded;
  const auto found = recorded.find(position.commands);
  return found == recorded.end() ? std::nullopt : std::optional{found->second};
}

Activity FunctionalMachine::activity() const {
  Activity activity = activity_;
  observers_.report(activity);
  return activity;
}

void FunctionalMachine::submit(const call::Submit& submit, HostProgram& program,
                               std::shared_ptr<isa::Grid> grid) {
  Queue& queue = queues_[index_of(submit.queue)];
  const std::uint64_t launch = grid ? launches_++ : 0;
  queue.pending.push_back({submit.command, &program, std::move(grid), launch});
  auto* copy = std::get_if<CopyCommand>(&queue.pending.back().command);
  if (copy == nullptr || !copy->pageable || submit.role != GraphRole::None) {
    return;
  }
  // As with timing, a small upload is staged in its call, and does not wait for its queue.
  const std::uint64_t position = queue.finished + queue.pending.size();
  if (!is_gpu_address(copy->to) || copy->size > info_.inline_copy) {
    run_until({submit.queue, position});
  } else if (options_.moves_data) {
    queue.staged.erase(queue.staged.begin(), queue.staged.upper_bound(queue.finished));
    std::vector<std::byte>& staged = queue.staged[position];
    staged.resize(copy->size.count());
    copy_on_host(Address::of(staged.data()), copy->from, copy->size);
    copy->from = Address::of(staged.data());
  }
}

void FunctionalMachine::run_until(QueuePosition position) {
  const Pause wait{[&] { return has_reached(position) ? Time{} : Time::never(); }, true};
  while (!has_reached(position)) {
    run_round();
    look_around(
        wait, [&] { return fmt::format("the host waits for queue {}", index_of(position.queue)); });
  }
}

void FunctionalMachine::sleep(Time duration) {
  const Cycles end = Clock{info_.device(GpuId{}).clock}.cycle_at(now() + duration);
  const HostThreads* const threads = options_.threads;
  const auto is_over = [&] {
    return clock_ >= end || (threads != nullptr && threads->skips_standstill());
  };
  const auto has_work = [](const Queue& queue) { return !queue.pending.empty(); };
  const Pause asleep{
      [&] { return is_over() || std::ranges::none_of(queues_, has_work) ? Time{} : Time::never(); },
      true};
  while (clock_ < end && run_round() && !is_over()) {
    // Only threads know that a sleeper will still answer.
    if (threads != nullptr) {
      look_around(asleep, [] { return "the host sleeps"; });
    }
  }
  clock_ = std::max(clock_, end);
}

void FunctionalMachine::look_around(const Pause& pause, const std::function<std::string()>& host) {
  deadlocks_.check([&] { return standstill(); }, host);
  if (options_.threads != nullptr) {
    options_.threads->note_time(now());
    options_.threads->give_way(pause);
  }
}

bool FunctionalMachine::run_round() {
  bool has_got_on = false;
  for (unsigned index = 0; index < queues_.size(); ++index) {
    Queue& queue = queues_[index];
    if (!queue.pending.empty() && advance(StreamId{index})) {
      queue.pending.pop_front();
      ++queue.finished;
      has_got_on = true;
    }
    has_got_on |= queue.running != nullptr;
  }
  if (now() - run_start_ > options_.max_time) {
    throw LimitError(
        fmt::format("the nominal clock has passed --max-time, {}", brief(options_.max_time)));
  }
  if (options_.on_progress) {
    options_.on_progress(
        {std::nullopt, static_cast<std::uint64_t>(clock_.count()), [this] { return outlook(); }});
  }
  return has_got_on;
}

std::optional<Standstill> FunctionalMachine::standstill() const {
  Standstill standstill{memory_.atomic_changes, 0, {}};
  for (const Queue& queue : queues_) {
    if (queue.pending.empty()) {
      continue;
    }
    const auto* wait = std::get_if<WaitCommand>(&queue.pending.front().command);
    if (queue.running ? queue.running->can_start_block()
                      : wait == nullptr || has_reached(wait->until)) {
      return std::nullopt;
    }
    if (queue.running && queue.running->blocks_left() != 0) {
      standstill.crowded.push_back(
          {queue.gpu, queue.pending.front().grid->kernel().name(), queue.running->blocks_left()});
    }
  }
  return standstill;
}

Outlook FunctionalMachine::outlook() const {
  Outlook outlook{"waits for the GPUs", {}, launched_warps_, ended_warps_};
  for (unsigned index = 0; index < queues_.size(); ++index) {
    if (const Queue& queue = queues_[index]; !queue.pending.empty()) {
      const Pending& next = queue.pending.front();
      const std::uint64_t blocks = queue.running ? queue.running->blocks_ended() : 0;
      outlook.ended_warps += next.grid ? blocks * next.grid->shape().warps_per_block() : 0;
      outlook.queues.push_back({index, queue.gpu, queue.pending.size(),
                                command_text(next.command, next.grid.get(), blocks)});
    }
  }
  return outlook;
}

bool FunctionalMachine::advance(StreamId id) {
  Queue& queue = queues_[index_of(id)];
  return std::visit(
      Overloaded{[&](const LaunchCommand&) { return advance_kernel(id); },
                 [&](const WaitCommand& wait) { return has_reached(wait.until); },
                 [&](const CallbackCommand& callback) {
                   return queue.pending.front().program->run_callback(callback.function);
                 },
                 [&](const MigrateCommand&) { return true; },
                 [&](const RecordCommand&) {
                   queue.recorded[queue.finished + 1] = now();
                   return true;
                 },
                 [&](const CopyCommand& command) {
                   if (options_.moves_data) {
                     copy_at_once(command, memory_);
                   }
                   activity_.copies.push_back({allocated_on(command.from),
                                               allocated_on(command.to),
                                               command.size,
                                               queue.gpu,
                                               index_of(id),
                                               {},
                                               command.fill.has_value()});
                   return true;
                 }},
      queue.pending.front().command);
}

bool FunctionalMachine::advance_kernel(StreamId id) {
  Queue& queue = queues_[index_of(id)];
  const std::shared_ptr<isa::Grid>& grid = queue.pending.front().grid;
  if (!queue.running) {
    queue.running = std::make_unique<FunctionalKernel>(grid, info_.device(queue.gpu), memory_,
                                                       *options_.workers);
  }
  queue.running->take_turn(clock_);
  observers_.tell_pause(now());
  if (!queue.running->finished()) {
    return false;
  }
  activity_.kernels.push_back({grid->kernel().name(), queue.gpu, index_of(id),
                               KernelShape::of(*grid), queue.running->warp_instructions()});
  activity_.kernels.back().launch = queue.pending.front().launch;
  queue.running.reset();
  ended_warps_ += grid->shape().warps();
  return true;
}

}  // namespace weft
