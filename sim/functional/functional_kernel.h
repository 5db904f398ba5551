#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/functional/functional_cluster.h"
#include "sim/os/worker_pool.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// Whether the kernel has no means of ordering its blocks' work: no global atomics, strong
/// accesses or fences, no clock and no heap.
bool has_independent_blocks(const isa::Kernel& kernel);

/// One launch, run for its results alone. Memory is coherent, and every access is immediate.
///
/// Resident blocks take turns, so that one which waits for another's write ends. If all are
/// resident at once, they advance in rounds, so that none runs far ahead. Independent blocks
/// take theirs in batches, which the workers share out, and which are the same for any number of
/// workers. The blocks of a cluster take their turns together.
class FunctionalKernel {
 public:
  FunctionalKernel(std::shared_ptr<isa::Grid> grid, const DeviceInfo& device, AddressSpace& memory,
                   WorkerPool& workers);

  /// Gives one block or one batch a turn. `clock` advances by a cycle an instruction.
  void take_turn(Cycles& clock);

  /// After each turn, it is shown that turn's accesses to global memory, and its block's wave.
  using TouchListener = std::function<void(std::uint64_t wave, std::span<const Touch>)>;
  void report_touches(TouchListener listener) { on_touches_ = std::move(listener); }

  [[nodiscard]] std::uint64_t blocks_ended() const {
    return (next_cluster_ - clusters_.size()) * cluster_blocks_;
  }
  [[nodiscard]] bool finished() const {
    return clusters_.empty() && next_cluster_ == cluster_count_;
  }
  [[nodiscard]] bool can_start_block() const {
    return next_cluster_ < cluster_count_ && clusters_.size() + batch_.size() < resident_limit_;
  }
  [[nodiscard]] std::uint64_t blocks_left() const {
    return (cluster_count_ - next_cluster_) * cluster_blocks_;
  }
  [[nodiscard]] std::uint64_t warp_instructions() const { return warp_instructions_; }

 private:
  struct Turn {
    std::unique_ptr<FunctionalCluster> cluster;  ///< Null before it starts, and after its end.
    std::uint64_t index = 0;
    std::uint64_t warp_instructions = 0;
    std::vector<Touch> touches{};
  };

  Turn next_in_turn();
  void take(Turn& turn, Cycles clock);

  std::shared_ptr<isa::Grid> grid_;
  AddressSpace& memory_;
  WorkerPool& workers_;
  unsigned sms_;
  unsigned partition_run_;
  unsigned cluster_blocks_;
  std::uint64_t cluster_count_;
  std::uint64_t resident_limit_;
  TouchListener on_touches_;
  Pace pace_;
  std::size_t batch_size_;
  bool is_thread_safe_;
  std::uint64_t next_cluster_ = 0;
  std::uint64_t turns_ = 0;
  std::uint64_t left_in_round_ = 0;
  std::uint64_t warp_instructions_ = 0;
  std::deque<std::unique_ptr<FunctionalCluster>> clusters_;  ///< Those that wait for a turn.
  std::vector<Turn> batch_;                                  ///< Empty between turns.
};

}  // namespace weft
