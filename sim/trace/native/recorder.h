#pragma once

#include <deque>
#include <map>

#include "sim/trace/native/frames.h"
#include "sim/trace/recording.h"

namespace weft::trace {

/// Records in weftsim's own format.
class Recorder final : public Recording {
 public:
  explicit Recorder(Path path, Framing framing = Framing::Compressed)
      : frames_(std::move(path), framing) {}

  void observe(Call& call, GridTable& grids) override;
  void finish(const std::string& title, const WorkDone& work, const std::string& timing) override;

 private:
  void observe(const LaunchCommand& launch, std::shared_ptr<isa::Grid>& running);
  void observe(const CopyCommand& copy);

  FrameWriter frames_;
  Encoder calls_;
  isa::Listing listing_;
  std::map<std::shared_ptr<const isa::Kernel>, std::size_t> kernel_numbers_;
  std::deque<FrameOffset> block_tables_;
  bool polled_ = false;  ///< By launch; each is filled in when its last block ends.
};

}  // namespace weft::trace
