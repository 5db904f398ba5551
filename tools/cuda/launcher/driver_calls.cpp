#include "tools/cuda/launcher/driver_calls.h"

#include <array>

namespace weft::cuda::launcher {

std::span<const ListedCall> driver_calls() {
#define WEFT_CALL(symbol, since) {#symbol, Support::Simulated, since},
#define WEFT_HINT(symbol, since) {#symbol, Support::Hint, since},
#define WEFT_REFUSED(symbol, since) {#symbol, Support::Refused, since},
  static constexpr auto kCalls = std::to_array<ListedCall>({
#include "tools/cuda/launcher/driver_calls.def"
  });
  return kCalls;
}

std::span<const ListedCall> nvml_calls() {
#define WEFT_CALL(symbol) {#symbol, Support::Simulated},
#define WEFT_REFUSED(symbol) {#symbol, Support::Refused},
  static constexpr auto kCalls = std::to_array<ListedCall>({
#include "tools/cuda/launcher/nvml_calls.def"
  });
  return kCalls;
}

}  // namespace weft::cuda::launcher
