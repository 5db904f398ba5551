#include "tools/cuda/core/machine/pending_kernels.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::cuda {
namespace {

bool reads_across_system(const isa::Instruction& instruction) {
  return (instruction.operation == isa::Operation::Load ||
          instruction.operation == isa::Operation::Atomic) &&
         instruction.space == isa::Space::Global && instruction.scope == isa::Scope::System;
}

}  // namespace

void PendingKernels::add(QueuePosition end, std::shared_ptr<const isa::Kernel> kernel) {
  const auto [known, is_new] = watches_host_.try_emplace(kernel);
  if (is_new) {
    known->second = std::ranges::any_of(kernel->instructions(), reads_across_system);
  }
  if (known->second) {
    watching_until_[end.queue] = end;
  }
  std::deque<Launch>& launches = queues_[end.queue];
  forget_ended(launches);
  launches.push_back({end, std::move(kernel), ++added_});
}

void PendingKernels::remove_culprit(std::string_view fault) {
  for (auto& [queue, launches] : queues_) {
    forget_ended(launches);
    if (!launches.empty() && has_its_turn(launches.front()) &&
        fault.find("kernel " + launches.front().kernel->name() + ",") != std::string_view::npos) {
      launches.pop_front();
      return;
    }
  }
}

std::string PendingKernels::names(std::span<const StreamId> queues) {
  std::map<std::string, std::size_t> counts;
  for (const StreamId queue : queues) {
    std::deque<Launch>& launches = queues_[queue];
    forget_ended(launches);
    for (const Launch& launch : launches) {
      ++counts[launch.kernel->name()];
    }
  }
  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts) {
    names.push_back(count == 1 ? name : fmt::format("{} ({} launches)", name, count));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

bool PendingKernels::may_watch_host() {
  std::erase_if(watching_until_,
                [&](const auto& last) { return machine_.has_reached(last.second); });
  return !watching_until_.empty();
}

std::optional<std::uint64_t> PendingKernels::oldest_running_watcher() {
  std::optional<std::uint64_t> oldest;
  for (const auto& [queue, end] : watching_until_) {
    std::deque<Launch>& launches = queues_[queue];
    forget_ended(launches);
    if (!launches.empty() && watches_host_[launches.front().kernel] &&
        has_its_turn(launches.front())) {
      oldest = std::min(oldest.value_or(added_), launches.front().number);
    }
  }
  return oldest;
}

void PendingKernels::forget_ended(std::deque<Launch>& launches) const {
  while (!launches.empty() && machine_.has_reached(launches.front().end)) {
    launches.pop_front();
  }
}

}  // namespace weft::cuda
