#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "sim/isa/executor/block_observer.h"
#include "sim/observe/events.h"
#include "sim/trace/native/frames.h"

namespace weft::trace {

/// Writes what blocks execute. They pack their frames on their own threads, and those get their
/// places in the file later, in an order that no thread changes.
class BlockWriter {
 public:
  explicit BlockWriter(FrameWriter& frames) : frames_(frames) {}

  void add_launch() { tables_.emplace_back(); }
  /// On any thread.
  std::unique_ptr<isa::BlockObserver> follow(const LaunchInfo& launch, std::uint64_t block);
  /// While no block runs.
  void write_waiting();

  /// By launch. Each is set once its last block is written.
  [[nodiscard]] const std::deque<FrameOffset>& tables() const { return tables_; }
  /// Whether what a block did may have depended on timing.
  [[nodiscard]] bool has_polled() const { return has_polled_; }

 private:
  struct Block;
  class Follower;

  struct OpenLaunch {
    std::vector<FrameOffset> blocks;
    std::size_t written = 0;
  };

  void write_end(const Block& block);

  FrameWriter& frames_;
  std::mutex waiting_mutex_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::shared_ptr<Block>> waiting_;
  std::map<std::uint64_t, OpenLaunch> open_;
  std::deque<FrameOffset> tables_;
  bool has_polled_ = false;
};

}  // namespace weft::trace
