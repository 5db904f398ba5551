#include "models/queue/command_queues.h"

#include <fmt/format.h>

#include "sim/core/schema.h"

namespace weft {
namespace {

// The host is source 0. All that concerns one queue's current command has the queue's source.
constexpr SourceId kHostSource{0};

SourceId source_of(StreamId id) { return static_cast<SourceId>(1 + index_of(id)); }

/// Whether a copy between the host and a GPU goes to the host. None for any other command.
std::optional<bool> goes_to_host(const Command& command) {
  const auto* copy = std::get_if<CopyCommand>(&command);
  return copy != nullptr && (!owner_of(copy->to) || !owner_of(copy->from))
             ? std::optional{!owner_of(copy->to)}
             : std::nullopt;
}

bool needs_an_engine(const Command& command) {
  const auto* record = std::get_if<RecordCommand>(&command);
  return std::holds_alternative<LaunchCommand>(command) ||
         std::holds_alternative<CopyCommand>(command) ||
         (record != nullptr && record->follows_handover);
}

}  // namespace

void CommandQueues::Params::describe(Schema& schema) {
  const Range<Time> range{0_ns, 1000_ms};
  schema.number("event_latency", event_latency, range,
                "For a queue to record an event that is timed");
  schema.number("wait_latency", wait_latency, range,
                "From an event to another queue of the same GPU that waits for it");
  schema.number("peer_wait_latency", peer_wait_latency, range,
                "From an event to a queue of another GPU that waits for it");
  schema.number("copy_handover", copy_handover, range,
                "From a copy to or from the host until another engine or queue can follow it");
  schema.number("callback_latency", callback_latency, {1_ns, 1000_ms},
                "For a queue to have the host run a function, and go on");
  schema.group("staging", staging);
  schema.group("managed", managed);
}

CommandQueues::CommandQueues(const ModuleName& name, const Params& params, const SystemInfo& system,
                             std::vector<unsigned> engines, Activity& activity)
    : Component(name),
      params_(params),
      activity_(activity),
      copies_(agenda_, params.staging, system, std::move(engines)),
      pages_(agenda_, params.managed, copies_, counters()) {}

QueuePosition CommandQueues::submit(StreamId id, const Submission& submission, Time delay) {
  agenda_.after(delay, kHostSource, [this, id, submission] {
    queue(id).pending.push_back(submission);
    if (queue(id).pending.size() == 1) {
      start(id);
    }
  });
  return {id, ++queue(id).submitted};
}

void CommandQueues::notify_at(QueuePosition position, Completion done) {
  if (const auto time = recorded_time(position)) {
    done(*time);
  } else {
    queue(position.queue).listeners.emplace(position.commands, std::move(done));
  }
}

std::optional<Time> CommandQueues::recorded_time(QueuePosition position) const {
  const std::vector<Time>& times = queues_[index_of(position.queue)].end_times;
  if (position.commands > times.size()) {
    return std::nullopt;
  }
  return position.commands == 0 ? Time{} : times[position.commands - 1];
}

std::vector<KernelRecord> CommandQueues::running_kernels() const {
  std::vector<KernelRecord> kernels;
  for (unsigned index = 0; index < queues_.size(); ++index) {
    if (const Queue& own = queues_[index]; own.kernel_start) {
      const isa::Grid& grid = *std::get<LaunchCommand>(own.pending.front().command).grid;
      kernels.push_back({grid.kernel().name(), own.gpu, index,
                         gpus[static_cast<int>(own.gpu)]->instructions_so_far(grid),
                         Interval{*own.kernel_start, now()}, false});
    }
  }
  return kernels;
}

bool CommandQueues::is_settled() const {
  const auto is_held = [](const Queue& queue) {
    return queue.pending.empty() ||
           std::holds_alternative<LaunchCommand>(queue.pending.front().command) ||
           std::holds_alternative<WaitCommand>(queue.pending.front().command);
  };
  return agenda_.empty() && pages_.is_idle() && std::ranges::all_of(queues_, is_held);
}

std::string CommandQueues::wait_chain(StreamId id) const {
  const Queue& own = queues_[index_of(id)];
  const Command& command = own.pending.front().command;
  const auto* wait = std::get_if<WaitCommand>(&command);
  return fmt::format("queue {} on {}, which {}", index_of(id), place_name(own.gpu),
                     wait != nullptr
                         ? "waits for " + wait_chain(wait->until.queue)
                         : "runs kernel " + std::get<LaunchCommand>(command).grid->kernel().name());
}

void CommandQueues::start(StreamId id) {
  Queue& own = queue(id);
  const Command& command = own.pending.front().command;
  const auto copy = needs_an_engine(command) ? std::exchange(own.after_copy, {}) : std::nullopt;
  if (copy && goes_to_host(command) != copy->first && copy->second > now()) {
    agenda_.at(copy->second, source_of(id), [this, id] { start(id); });
  } else {
    std::visit([&](const auto& kind) { start(id, kind); }, command);
  }
}

void CommandQueues::start(StreamId id, const LaunchCommand& launch) {
  const GpuId gpu = queue(id).gpu;
  queue(id).kernel_start = now();
  const auto done = [this, id, gpu, start = now(), name = launch.grid->kernel().name()](
                        Time end, std::uint64_t warp_instructions,
                        const std::optional<KernelSampling>& sampling) {
    agenda_.at(end, source_of(id), [=, this] {
      activity_.kernels.push_back(
          {name, gpu, index_of(id), warp_instructions, Interval{start, end}, true, sampling});
      queue(id).kernel_start.reset();
      finish(id);
    });
  };
  gpus[static_cast<int>(gpu)]->run({launch.grid, done, launch.priority});
}

void CommandQueues::start(StreamId id, const CopyCommand& copy) {
  copies_.start(copy, source_of(id), [this, id, copy, start = now()] {
    activity_.copies.push_back({owner_of(copy.from), owner_of(copy.to), copy.size, queue(id).gpu,
                                index_of(id), Interval{start, now()}, copy.fill.has_value()});
    finish(id);
  });
}

void CommandQueues::start(StreamId id, const RecordCommand& record) {
  agenda_.after(record.is_timed ? params_.event_latency : Time{}, source_of(id),
                [this, id] { finish(id); });
}

void CommandQueues::start(StreamId id, const WaitCommand& wait) {
  notify_at(wait.until, [this, id, until = wait.until](Time reached) {
    const Queue& other = queue(until.queue);
    if (until.queue != id) {
      reached += other.gpu == queue(id).gpu ? params_.wait_latency : params_.peer_wait_latency;
      reached = std::max(reached, other.handed_over(until.commands));
    }
    agenda_.at(reached, source_of(id), [this, id] { finish(id); });
  });
}

void CommandQueues::start(StreamId id, const MigrateCommand& migration) {
  pages_.migrate(migration,
                 [this, id] { agenda_.after({}, source_of(id), [this, id] { finish(id); }); });
}

void CommandQueues::start(StreamId id, const CallbackCommand& callback) {
  agenda_.after(params_.callback_latency, source_of(id),
                [this, id, &callback] { callback.has_ended() ? finish(id) : start(id, callback); });
}

void CommandQueues::finish(StreamId id) {
  Queue& own = queue(id);
  if (const auto direction = goes_to_host(own.pending.front().command)) {
    own.after_copy = {*direction, now() + params_.copy_handover};
  }
  own.pending.pop_front();
  own.end_times.push_back(now());
  own.handover_ends.push_back(own.after_copy ? own.after_copy->second : Time{});
  while (!own.listeners.empty() && own.listeners.begin()->first <= own.end_times.size()) {
    own.listeners.extract(own.listeners.begin()).mapped()(now());
  }
  if (!own.pending.empty()) {
    start(id);
  }
}

}  // namespace weft
