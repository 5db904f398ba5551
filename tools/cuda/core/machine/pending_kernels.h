#pragma once

#include <deque>
#include <map>

#include "sim/runtime/machine.h"

namespace weft::cuda {

/// The launches that have not ended.
class PendingKernels {
 public:
  explicit PendingKernels(const Machine& machine) : machine_(machine) {}

  /// `end` is where its queue will have finished it.
  void add(QueuePosition end, std::shared_ptr<const isa::Kernel> kernel);
  /// Leaves out a running kernel that the fault's message names: it was not dropped, but failed.
  void remove_culprit(std::string_view fault);

  /// Of those in these queues, as in "fill (3 launches), sum". Empty if there are none.
  [[nodiscard]] std::string names(std::span<const StreamId> queues);
  /// Whether one reads memory in a way that is meant to see the host's writes as they come.
  [[nodiscard]] bool may_watch_host();
  /// Of those that do and whose turn has come, the first one's number among all launches.
  [[nodiscard]] std::optional<std::uint64_t> oldest_running_watcher();

 private:
  struct Launch {
    QueuePosition end;
    std::shared_ptr<const isa::Kernel> kernel;
    std::uint64_t number;
  };

  [[nodiscard]] bool has_its_turn(const Launch& launch) const {
    return machine_.has_reached({launch.end.queue, launch.end.commands - 1});
  }
  void forget_ended(std::deque<Launch>& launches) const;

  const Machine& machine_;
  std::uint64_t added_ = 0;
  std::map<StreamId, std::deque<Launch>> queues_;
  std::map<std::shared_ptr<const isa::Kernel>, bool> watches_host_;
  /// For each queue, the end of its last kernel that does.
  std::map<StreamId, QueuePosition> watching_until_;
};

}  // namespace weft::cuda
