#pragma once

#include <string>

#include "sim/core/error.h"

namespace weft {

/// Runs a user's code. What that throws is no fault of weftsim's, and is reported with `who()`.
template <class Who, class Body>
decltype(auto) run_users_code(Who who, Body body) {
  try {
    return body();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(who() + " has thrown an exception: " + error.what());
  }
}

}  // namespace weft
