// What machine code assumes about the GPU and driver that it was compiled for.
#pragma once

#include <array>
#include <string>

#include "sim/core/error.h"

namespace weft::isa {

struct Architecture {
  unsigned number;          ///< 89 for sm_89.
  unsigned parameter_base;  ///< Where parameters usually start in constant bank 0.
  unsigned shared_start;    ///< The address of a block's first byte of shared memory.
};

constexpr std::array kArchitectures{Architecture{89, 0x160, 0}, Architecture{90, 0x210, 0x400}};

// Where the driver describes a launch in constant bank 0, on every architecture above.
constexpr unsigned kBlockShapeOffset = 0x0;
constexpr unsigned kGridShapeOffset = 0xc;
constexpr unsigned kStackTopOffset = 0x28;
constexpr unsigned kDynamicSharedOffset = 0x2c;

inline const Architecture& architecture(unsigned number) {
  for (const Architecture& known : kArchitectures) {
    if (known.number == number) {
      return known;
    }
  }
  throw InputError("code for sm_" + std::to_string(number) +
                   " is not supported; compile for sm_89 or sm_90");
}

}  // namespace weft::isa
