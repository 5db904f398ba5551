#include "sim/core/policy.h"

#include <fmt/format.h>

namespace weft {

void reject_answer(std::string_view kind, std::string_view problem) {
  throw InputError(fmt::format("the {} policy {}; mend it, or choose another", kind, problem));
}

}  // namespace weft
