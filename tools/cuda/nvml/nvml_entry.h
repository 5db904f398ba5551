// What NVML's entry points share. They declare its types by their layout.
#pragma once

#include <functional>

#include "tools/cuda/nvml/inventory.h"

namespace weft::cuda::nvml {

/// `nvmlReturn_t`.
enum class Result : int {
  Success = 0,
  Uninitialized = 1,
  InvalidArgument = 2,
  NotSupported = 3,
  NotFound = 6,
  InsufficientSize = 7,
  VersionMismatch = 25,
  Unknown = 999
};

/// Ends a call, which returns the result.
struct Failure {
  Result result;
};

inline void expect(bool holds, Result otherwise = Result::InvalidArgument) {
  if (!holds) {
    throw Failure{otherwise};
  }
}

/// Where a call's answer goes.
template <class T>
T& place_of(T* argument) {
  expect(argument != nullptr);
  return *argument;
}

/// For a structure that starts with its size and its version.
template <class T>
T& versioned(T* argument, unsigned version) {
  expect(place_of(argument).version == (sizeof(T) | version << 24), Result::VersionMismatch);
  return *argument;
}

void give_string(std::string_view text, char* place, unsigned room);

/// Runs a call that needs `nvmlInit`.
Result answer(const std::function<void(const Inventory&)>& body);
/// The same, for one about a device.
Result answer_for(const Card* card, const std::function<void(const Card&)>& body);

/// Says by name that it is not simulated.
Result refuse(std::string_view what);

}  // namespace weft::cuda::nvml
