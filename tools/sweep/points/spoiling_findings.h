// A program may ignore an error, skip its work and exit with 0. Its time then means nothing.
#pragma once

#include "tools/sweep/points/point_folder.h"

namespace weft::sweep {

/// Fails the point if a finding in this JSON result spoils it, and adds that to its message.
void weigh_findings(std::string_view result, PointOutcome& outcome);

}  // namespace weft::sweep
