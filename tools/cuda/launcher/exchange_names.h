// What even the smallest of the preloaded libraries must know of a run's folder.
#pragma once

namespace weft::cuda::launcher {

/// Names the folder.
constexpr const char* kExchangeVariable = "WEFTSIM_EXCHANGE";

/// It holds a clocks::SharedTime.
constexpr const char* kTimeFile = "time";
constexpr unsigned kTimeFileBytes = 2048;

}  // namespace weft::cuda::launcher
