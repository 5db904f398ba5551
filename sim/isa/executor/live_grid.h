#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "sim/isa/executor/cluster_memory.h"
#include "sim/isa/executor/grid.h"
#include "sim/isa/executor/launch_context.h"
#include "sim/isa/executor/loop_watch.h"
#include "sim/isa/executor/memory_view.h"

namespace weft::isa {

/// A launch whose instructions are executed as they are asked for.
class LiveGrid : public Grid {
 public:
  /// `arguments` has the bytes of each parameter. Global accesses are checked against `memory`,
  /// and blocks report to `watch`; both must outlive the grid. Throws InputError if the arguments
  /// do not fit the kernel.
  LiveGrid(std::shared_ptr<const Kernel> kernel, const LaunchShape& shape,
           std::span<const std::span<const std::byte>> arguments, const MemoryView& memory,
           LoopWatch& watch, LaunchContext context);

  std::unique_ptr<BlockStream> start_block(std::uint64_t index) override;
  [[nodiscard]] bool can_restart_blocks() const override { return true; }
  void prepare() override;
  /// Not if the kernel can use the heap.
  [[nodiscard]] bool is_thread_safe() const override { return !kernel().may_use_heap(); }
  void flush_printing() override;
  /// Texts of one `turn` keep their order, and come before those of a higher one.
  void print(std::uint64_t turn, std::string_view text) const;

  [[nodiscard]] std::span<const Lanes> literals() const { return literals_; }
  [[nodiscard]] std::span<const std::byte> constant_bank(unsigned bank) const;
  [[nodiscard]] const MemoryView& memory() const { return memory_; }
  [[nodiscard]] LoopWatch& watch() const { return watch_; }
  [[nodiscard]] const LaunchContext& context() const { return context_; }
  /// Per thread.
  [[nodiscard]] unsigned local_bytes() const;
  /// The shared addresses that the kernel may use.
  [[nodiscard]] const Allocation& own_shared() const { return own_shared_; }
  /// Where those that do not fault end.
  [[nodiscard]] unsigned shared_bytes() const;
  /// What a GPU sets aside for a block, which is a little more.
  [[nodiscard]] unsigned allocated_shared_bytes() const;

 private:
  static constexpr unsigned kSharedStep = 128;

  [[nodiscard]] Allocation find_own_shared() const;
  [[nodiscard]] unsigned declared_shared_bytes() const;
  std::shared_ptr<ClusterMemory> join_cluster(std::uint64_t cluster);
  void describe_launch();
  void read_module_banks();
  void spread_literals();

  const MemoryView& memory_;
  LoopWatch& watch_;
  LaunchContext context_;
  Allocation own_shared_ = find_own_shared();
  std::vector<std::byte> launch_bank_;
  std::vector<std::byte> variable_bank_;
  std::vector<std::byte> address_bank_;
  std::vector<Lanes> literals_;
  std::once_flag prepared_;
  mutable std::mutex printing_;
  mutable std::map<std::uint64_t, std::string> printed_;
  std::mutex clusters_mutex_;
  /// Those of which some blocks have yet to start, and how many have.
  std::map<std::uint64_t, std::pair<std::shared_ptr<ClusterMemory>, unsigned>> starting_clusters_;
};

}  // namespace weft::isa
