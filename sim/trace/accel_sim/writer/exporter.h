#pragma once

#include "sim/os/scratch_folder.h"
#include "sim/trace/recording.h"

namespace weft::accel_sim {

/// Records in Accel-Sim's format: a list, and beside it a file for each launch. The format knows
/// one GPU, its streams, and copies to and from the host. Every other call is left out.
class Exporter final : public trace::Recording {
 public:
  /// Creates the list's folder if need be. Throws InputError.
  explicit Exporter(const Path& list);

  void observe(Call& call, GridTable& grids) override;
  /// Launches that have not ended are left out.
  void finish(const std::string& title, const WorkDone& work, const std::string& timing) override;

 private:
  void observe(StreamId queue, std::shared_ptr<isa::Grid>& grid);
  void observe(const CopyCommand& copy);

  Path folder_;
  OutputFile list_;
  /// Holds the kernels' files, so that a failed run leaves an older trace whole.
  ScratchFolder staging_;
  std::vector<std::string> commands_;
  std::uint64_t launches_ = 0;
};

}  // namespace weft::accel_sim
