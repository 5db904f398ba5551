// What the probe kernels and the code that launches them agree on.
#pragma once

namespace weft::silicon {

/// Two whole warps and a part of one.
constexpr unsigned kProbeBlockThreads = 72;
constexpr unsigned kProbeOutputWords = 64;  ///< Per thread.

}  // namespace weft::silicon
