#pragma once

#include <map>

#include "sim/trace/native/block_writer.h"
#include "sim/trace/native/checkpoint.h"
#include "sim/trace/recording.h"

namespace weft::trace {

/// Records in weftsim's own format.
class Recorder final : public Recording {
 public:
  explicit Recorder(Path path, Framing framing = Framing::Compressed)
      : frames_(std::move(path), framing) {}

  void on_call(const CallEvent& event) override;
  std::unique_ptr<isa::BlockObserver> on_block(const LaunchInfo& launch,
                                               std::uint64_t block) override {
    return blocks_.follow(launch, block);
  }
  void on_pause(Time /*settled*/) override { blocks_.write_waiting(); }
  void finish(const std::string& title, const WorkDone& work, const std::string& timing) override;
  void keep_to(RegionOptions& region) override;

 private:
  void note(const LaunchCommand& launch, const isa::Grid& running);
  void note(const CopyCommand& copy);

  FrameWriter frames_;
  BlockWriter blocks_{frames_};
  Encoder calls_;
  isa::Listing listing_;
  std::map<std::shared_ptr<const isa::Kernel>, std::size_t> kernel_numbers_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace weft::trace
