#pragma once

#include "sim/os/scratch_folder.h"
#include "sim/trace/accel_sim/writer/kernel_file.h"
#include "sim/trace/recording.h"

namespace weft::accel_sim {

/// Records in Accel-Sim's format: a list, and beside it a file for each launch. The format knows
/// one GPU, its streams, and copies to and from the host. Every other call is left out.
class Exporter final : public trace::Recording {
 public:
  /// Creates the list's folder if need be. Throws InputError.
  explicit Exporter(const Path& list);

  void on_call(const CallEvent& event) override;
  std::unique_ptr<isa::BlockObserver> on_block(const LaunchInfo& launch,
                                               std::uint64_t block) override;
  /// Launches that have not ended are left out.
  void finish(const std::string& title, const WorkDone& work, const std::string& timing) override;
  /// The format has nothing for warming, so it then gets only the region's kernels.
  void keep_to(RegionOptions& /*region*/) override { has_copies_ = false; }

 private:
  void note(StreamId queue, const LaunchInfo& launch);
  void note(const CopyCommand& copy);

  Path folder_;
  OutputFile list_;
  /// Holds the kernels' files, so that a failed run leaves an older trace whole.
  ScratchFolder staging_;
  bool has_copies_ = true;
  std::vector<std::string> commands_;
  std::mutex files_mutex_;
  /// By launch, until its last block has started.
  std::map<std::uint64_t, std::shared_ptr<KernelFile>> files_;
};

}  // namespace weft::accel_sim
