#include "sim/trace/recording.h"

#include "sim/trace/recorder.h"

namespace weft::trace {

std::unique_ptr<Recording> start_recording(const Path& path) {
  return std::make_unique<Recorder>(path);
}

}  // namespace weft::trace
