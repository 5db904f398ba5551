#include "tools/experiment/trace_formats.h"

#include "sim/trace/accel_sim/text/kernel_header.h"
#include "sim/trace/accel_sim/writer/exporter.h"
#include "sim/trace/native/recorder.h"

namespace weft::trace {

std::unique_ptr<Recording> start_recording(const Path& path) {
  if (path.filename() == accel_sim::kListName) {
    return std::make_unique<accel_sim::Exporter>(path);
  }
  return std::make_unique<Recorder>(path);
}

}  // namespace weft::trace
