#pragma once

#include <string>
#include <vector>

#include "tools/lab/silicon/recording.h"

namespace weft::silicon {

struct CardRun {
  Recording recording;
  std::string probe_listing;
  /// The forms and probes on which the card faulted or hung. The recording leaves them out.
  std::vector<std::string> failed;
};

/// Runs every form and probe on the first card. The folder `work` must be empty, and keeps the
/// card's full results. Throws NoGpuError or InputError.
CardRun record_on_card(const Path& work);

}  // namespace weft::silicon
