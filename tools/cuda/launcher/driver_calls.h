// The calls that NVIDIA's driver has in its two libraries, and what weftsim does with each.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft::cuda::launcher {

// The files that stand in for them. Each has the real one's soname.
constexpr const char* kDriverStandIn = "libweftsim-driver.so";
constexpr const char* kNvmlStandIn = "libweftsim-nvml.so";

enum class Support : std::uint8_t { Simulated, Hint, Refused };

struct ListedCall {
  std::string_view symbol;
  Support support;
  int since = 0;  ///< The version of CUDA that brought this form.

  /// As a program's source has it, without `_v2` and the like.
  [[nodiscard]] std::string_view name() const { return symbol.substr(0, symbol.rfind("_v")); }
};

std::span<const ListedCall> driver_calls();
std::span<const ListedCall> nvml_calls();

}  // namespace weft::cuda::launcher
