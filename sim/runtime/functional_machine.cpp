#include "sim/runtime/functional_machine.h"

#include <fmt/format.h>

#include "sim/core/overloaded.h"

namespace weft {

FunctionalMachine::FunctionalMachine(SystemInfo info, MachineOptions options)
    : info_(std::move(info)), options_(std::move(options)) {
  memory_.gpus.resize(info_.gpu_count());
}

void FunctionalMachine::perform(const Call& call) {
  std::visit(Overloaded{[&](const call::CreateQueue& create) { queues_.push_back({create.gpu}); },
                        [&](const call::MapHost& map) { memory_.host.add(map.buffer); },
                        [&](const call::Submit& command) { submit(command); },
                        [&](const call::Synchronize& wait) { run_until(wait.until); },
                        [&](const call::BeginRun&) {
                          activity_ = {};
                          run_start_ = now();
                        },
                        [](const auto&) {}},
             call);
}

std::optional<Time> FunctionalMachine::recorded_time(QueuePosition position) const {
  const auto& recorded = queues_[index_of(position.queue)].recorded;
  const auto found = recorded.find(position.commands);
  return found == recorded.end() ? std::nullopt : std::optional{found->second};
}

void FunctionalMachine::submit(const call::Submit& submit) {
  Queue& queue = queues_[index_of(submit.queue)];
  queue.pending.push_back(submit.command);
  if (const auto* copy = std::get_if<CopyCommand>(&submit.command);
      copy != nullptr && copy->pageable) {
    run_until({submit.queue, queue.finished + queue.pending.size()});
  }
}

void FunctionalMachine::run_until(QueuePosition position) {
  while (!reached(position)) {
    for (unsigned index = 0; index < queues_.size(); ++index) {
      Queue& queue = queues_[index];
      if (!queue.pending.empty() && advance(StreamId{index})) {
        queue.pending.pop_front();
        ++queue.finished;
      }
    }
    deadlocks_.check(
        [&] { return standstill(); },
        [&] { return fmt::format("the host waits for queue {}", index_of(position.queue)); });
    if (now() - run_start_ > options_.max_time) {
      throw LimitError(
          fmt::format("the nominal clock has passed --max-time, {}", brief(options_.max_time)));
    }
    if (options_.on_progress) {
      options_.on_progress({std::nullopt, static_cast<std::uint64_t>(clock_.count())});
    }
  }
}

bool FunctionalMachine::reached(QueuePosition position) const {
  return queues_[index_of(position.queue)].finished >= position.commands;
}

std::optional<Standstill> FunctionalMachine::standstill() const {
  Standstill standstill{memory_.atomic_changes, 0, {}};
  for (const Queue& queue : queues_) {
    if (queue.pending.empty()) {
      continue;
    }
    const auto* wait = std::get_if<WaitCommand>(&queue.pending.front());
    if (queue.running ? queue.running->can_start_block()
                      : wait == nullptr || reached(wait->until)) {
      return std::nullopt;
    }
    if (queue.running && queue.running->blocks_left() != 0) {
      standstill.crowded.push_back(
          {queue.gpu, std::get<LaunchCommand>(queue.pending.front()).grid->kernel().name(),
           queue.running->blocks_left()});
    }
  }
  return standstill;
}

bool FunctionalMachine::advance(StreamId id) {
  Queue& queue = queues_[index_of(id)];
  return std::visit(
      Overloaded{[&](const LaunchCommand& launch) { return advance_kernel(id, launch); },
                 [&](const WaitCommand& wait) { return reached(wait.until); },
                 [&](const RecordCommand&) {
                   queue.recorded[queue.finished + 1] = now();
                   return true;
                 },
                 [&](const CopyCommand& command) {
                   copy(command);
                   activity_.copies.push_back({owner_of(command.from),
                                               owner_of(command.to),
                                               command.size,
                                               queue.gpu,
                                               index_of(id),
                                               {}});
                   return true;
                 }},
      queue.pending.front());
}

bool FunctionalMachine::advance_kernel(StreamId id, const LaunchCommand& launch) {
  Queue& queue = queues_[index_of(id)];
  if (!queue.running) {
    queue.running =
        std::make_unique<FunctionalKernel>(launch.grid, info_.device(queue.gpu), memory_);
  }
  queue.running->take_turn(clock_);
  if (!queue.running->finished()) {
    return false;
  }
  activity_.kernels.push_back({launch.grid->kernel().name(),
                               queue.gpu,
                               index_of(id),
                               queue.running->warp_instructions(),
                               {}});
  queue.running.reset();
  return true;
}

void FunctionalMachine::copy(const CopyCommand& copy) {
  if (!options_.moves_data) {
    return;
  }
  const auto to = owner_of(copy.to);
  const auto from = owner_of(copy.from);
  if (!to) {
    memory_.gpus[index_of(*from)].read(copy.from, {copy.to.host_pointer(), copy.size.count()});
  } else if (!from) {
    memory_.gpus[index_of(*to)].write(copy.to, {copy.from.host_pointer(), copy.size.count()});
  } else {
    std::vector<std::byte> buffer(std::min(copy.size, 64_KiB).count());
    for (Bytes done; done < copy.size; done += Bytes{buffer.size()}) {
      buffer.resize(std::min<std::size_t>(buffer.size(), (copy.size - done).count()));
      memory_.gpus[index_of(*from)].read(copy.from + done, buffer);
      memory_.gpus[index_of(*to)].write(copy.to + done, buffer);
    }
  }
}

}  // namespace weft
