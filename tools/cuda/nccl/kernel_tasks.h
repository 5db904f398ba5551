#pragma once

#include <set>
#include <vector>

#include "sim/runtime/collective.h"
#include "tools/cuda/nccl/profiler_interface.h"

namespace weft::cuda::nccl {

/// Turns the tasks that NCCL gives to one rank's kernel into collectives.
class KernelTasks {
 public:
  KernelTasks(unsigned rank, unsigned ranks) : rank_(rank), ranks_(ranks) {}

  /// Passes over a function that it does not know.
  void add(const CollectiveTask& task);
  void add(const PeerTask& task);

  /// Tasks that differ only in size are one, and so are all sends and receives.
  [[nodiscard]] std::vector<Collective> collectives() const;

 private:
  struct Direction {
    Bytes bytes;
    std::set<unsigned> peers;
  };

  [[nodiscard]] bool reaches_all(const Direction& direction) const;
  [[nodiscard]] Collective of_peer_tasks() const;

  unsigned rank_;
  unsigned ranks_;
  std::vector<Collective> collectives_;
  Direction sent_;
  Direction received_;
};

}  // namespace weft::cuda::nccl
