#pragma once

#include <string>

namespace weft::cli {

/// The page that says what becomes of each call of CUDA's runtime API.
std::string call_table();

}  // namespace weft::cli
