#pragma once

#include <cfenv>

namespace weft::cuda {

/// The executor computes with the processor's own floats, which the program may have set to round
/// differently or, as -ffast-math does, to flush denormals.
class StandardFloats {
 public:
  StandardFloats() {
    std::fegetenv(&programs_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloats() { std::fesetenv(&programs_); }
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;

 private:
  std::fenv_t programs_{};
};

}  // namespace weft::cuda
