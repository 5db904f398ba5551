#include "sim/trace/recording.h"

#include "sim/accel_sim/exporter.h"
#include "sim/accel_sim/kernel_header.h"
#include "sim/trace/recorder.h"

namespace weft::trace {

std::unique_ptr<Recording> start_recording(const Path& path) {
  if (path.filename() == accel_sim::kListName) {
    return std::make_unique<accel_sim::Exporter>(path);
  }
  return std::make_unique<Recorder>(path);
}

}  // namespace weft::trace
