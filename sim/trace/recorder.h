#pragma once

#include <deque>
#include <map>

#include "sim/runtime/machine.h"
#include "sim/runtime/workload.h"
#include "sim/trace/frames.h"

namespace weft::trace {

/// Writes a run to a trace file as it goes. The file appears at `finish`.
class Recorder {
 public:
  explicit Recorder(Path path) : frames_(std::move(path)) {}

  /// Notes the call. A launch gets a grid that records its warps and must not outlive this object.
  void observe(Call& call);
  /// `title` and `work` are what a replay's summary shows.
  /// `timing` names all that decides the run's times. A trace that polled is tied to it.
  void finish(const std::string& title, const WorkDone& work, const std::string& timing);

 private:
  void observe(LaunchCommand& launch);
  void observe(const CopyCommand& copy);

  FrameWriter frames_;
  Encoder calls_;
  isa::Listing listing_;
  std::map<std::shared_ptr<const isa::Kernel>, std::size_t> kernel_numbers_;
  std::deque<FrameOffset> block_tables_;
  bool polled_ = false;  ///< By launch; each is filled in when its last block ends.
};

}  // namespace weft::trace
