#pragma once

#include <string>

#include "sim/core/error.h"
#include "sim/core/value_text.h"
#include "sim/memory/address.h"

namespace weft {

/// An allocation that does not fit. The caller knows which setting asked for it.
class OutOfMemory : public InputError {
 public:
  OutOfMemory(GpuId gpu, Bytes wanted, Bytes free, Bytes capacity)
      : InputError("GPU " + std::to_string(index_of(gpu)) + " is out of memory: " + brief(wanted) +
                   " is needed, and " + brief(free) + " of its " + brief(capacity) + " is free") {}
  explicit OutOfMemory(const std::string& message) : InputError(message) {}
};

}  // namespace weft
