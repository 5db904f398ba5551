#pragma once

#include <vector>

#include "tools/cuda/core/code/modules.h"

namespace weft::cuda {

/// A launch's arguments as a list of pointers, whether the program has given that, or one buffer
/// in the driver API's `extra`. Throws CallFailure.
class ArgumentList {
 public:
  ArgumentList(const Function& function, void** arguments, void** extra);
  ArgumentList(const ArgumentList&) = delete;
  ArgumentList& operator=(const ArgumentList&) = delete;

  [[nodiscard]] void** pointers() const { return pointers_; }

 private:
  std::vector<std::byte> buffer_;
  std::vector<void*> into_buffer_;
  void** pointers_;
};

}  // namespace weft::cuda
