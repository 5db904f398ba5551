#pragma once

#include <exception>
#include <map>
#include <mutex>

#include "sim/trace/accel_sim/reader/block_reader.h"

namespace weft::accel_sim {

/// A launch whose instruction streams come from a kernel's file, a block at a time. The file is
/// open only from its first block's start until its last one's.
class TracedGrid final : public isa::Grid {
 public:
  /// `header` is the file's. `stand_ins` must last until all blocks have started.
  TracedGrid(Path path, KernelHeader header, StandIns& stand_ins);

  /// Blocks count in the file's order. Throws InputError.
  std::unique_ptr<isa::BlockStream> start_block(std::uint64_t index) override;
  [[nodiscard]] bool is_thread_safe() const override { return true; }

 private:
  void read_block();

  Path path_;
  KernelHeader header_;
  StandIns& stand_ins_;
  std::mutex mutex_;
  std::unique_ptr<BlockReader> reader_;
  std::exception_ptr failure_;  ///< For all blocks from the first that could not be read.
  /// Those that a later block has overtaken on the way to their SMs.
  std::map<std::uint64_t, std::unique_ptr<isa::BlockStream>> waiting_;
};

}  // namespace weft::accel_sim
