// How quickly the executor computes each arithmetic form. It needs no GPU and no toolkit.
#pragma once

#include <string>
#include <vector>

#include "tools/lab/silicon/recording.h"

namespace weft::silicon {

struct FormSpeed {
  std::string form;
  double nanoseconds;  ///< For a whole warp.
};

/// Of all forms that the decoder takes, slowest first. The operands are ordinary numbers, which
/// differ from lane to lane.
std::vector<FormSpeed> time_forms(const Recording& recording);

}  // namespace weft::silicon
