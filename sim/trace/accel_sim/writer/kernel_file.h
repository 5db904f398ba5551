#pragma once

#include <fstream>
#include <map>
#include <mutex>

#include "sim/core/files.h"
#include "sim/isa/executor/block_observer.h"
#include "sim/trace/accel_sim/writer/line_writer.h"
#include "sim/trace/native/spool.h"

namespace weft::accel_sim {

/// Writes a launch as a kernel's file. That has whole warps and blocks one after another, so their
/// lines wait in a spool until it is their turn.
class KernelFile : public std::enable_shared_from_this<KernelFile> {
 public:
  /// The file appears when the last block has ended.
  KernelFile(const isa::Grid& grid, Path path, std::string header)
      : kernel_(grid.shared_kernel()),
        shape_(grid.shape()),
        path_(std::move(path)),
        header_(std::move(header)) {}

  /// One thread at a time may call these two, but the blocks may then run on several. Their steps
  /// throw InputError if the file cannot be written.
  std::unique_ptr<isa::BlockObserver> follow(std::uint64_t block);
  [[nodiscard]] bool follows_all() const { return blocks_followed_ == shape_.grid.volume(); }

 private:
  class Block;

  struct WarpText {
    std::uint64_t lines = 0;
    std::vector<trace::Spool::Extent> spooled;
    std::string tail;
  };

  void spool_tail(WarpText& warp);
  void end_block(std::uint64_t index, std::vector<WarpText> warps);
  void write_block(const std::vector<WarpText>& warps);
  [[nodiscard]] Path unfinished_path() const { return Path{path_} += ".part"; }

  std::shared_ptr<const isa::Kernel> kernel_;
  isa::LaunchShape shape_;
  Path path_;
  std::string header_;
  std::unique_ptr<LineWriter> lines_;
  std::uint64_t blocks_followed_ = 0;
  std::mutex mutex_;  ///< For all that follows.
  trace::Spool spool_;
  std::ofstream file_;
  std::uint64_t blocks_written_ = 0;
  std::map<std::uint64_t, std::vector<WarpText>> ended_early_;
};

}  // namespace weft::accel_sim
