#pragma once

#include <vector>

#include "tools/silicon/encoding.h"

namespace weft::silicon {

/// Every arithmetic form that is run on a card of this architecture.
std::vector<Encoding> forms_to_record(unsigned architecture);

}  // namespace weft::silicon
