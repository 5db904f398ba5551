#pragma once

#include "sim/trace/recording.h"

namespace weft::trace {

/// In Accel-Sim's format if the file is named `kernelslist.g`, and else in weftsim's own.
/// Throws InputError if the path cannot be written.
std::unique_ptr<Recording> start_recording(const Path& path);

}  // namespace weft::trace
