// Runs what a card ran through the executor. It needs no GPU and no toolkit.
#pragma once

#include <string>
#include <vector>

#include "tools/lab/silicon/recording.h"

namespace weft::silicon {

struct Verdict {
  std::vector<std::string> agreed;     ///< Forms and probes.
  std::vector<std::string> refused;    ///< Forms that the card ran, but the decoder does not take.
  std::vector<std::string> disagreed;  ///< Forms and probes, each with the reason.
};

/// Checks both the scalar and the vector implementation of each form.
Verdict replay_forms(const Recording& recording);

/// `folder` holds the listing of the probes.
Verdict replay_probes(const Recording& recording, const Path& folder);

}  // namespace weft::silicon
