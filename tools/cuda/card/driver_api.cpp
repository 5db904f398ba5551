#include "tools/cuda/card/driver_api.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "sim/runtime/out_of_memory.h"

namespace weft::cuda::card {
namespace {

const DriverApi* replacement_driver = nullptr;

std::string explain(const DriverApi& api, CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (api.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
      api.cuGetErrorString(result, &text) != CUDA_SUCCESS) {
    return fmt::format("CUDA error {}", static_cast<int>(result));
  }
  return fmt::format("{} ({})", text, name);
}

template <class Function>
void look_up(void* library, const char* symbol, Function& function) {
  function = reinterpret_cast<Function>(::dlsym(library, symbol));
  if (function == nullptr) {
    throw NoGpuError(fmt::format("no usable GPU: the driver lacks {}; install one for CUDA {}.{}",
                                 symbol, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10));
  }
}

DriverApi load_driver() {
  // Otherwise a kernel's first launch would include loading it.
  ::setenv("CUDA_MODULE_LOADING", "EAGER", 0);
  void* library = ::dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) {
    throw NoGpuError(
        fmt::format("no usable GPU: NVIDIA's driver is not installed ({})", ::dlerror()));
  }
  DriverApi api;
#define WEFT_QUOTE(symbol) #symbol
#define WEFT_LOOK_UP(name) look_up(library, WEFT_QUOTE(name), api.name);
  WEFT_DRIVER_FUNCTIONS(WEFT_LOOK_UP)
#undef WEFT_LOOK_UP
#undef WEFT_QUOTE
  if (const CUresult result = api.cuInit(0); result != CUDA_SUCCESS) {
    throw NoGpuError("no usable GPU: " + explain(api, result));
  }
  return api;
}

}  // namespace

void replace_driver(const DriverApi* replacement) { replacement_driver = replacement; }

const DriverApi& driver() {
  if (replacement_driver != nullptr) {
    return *replacement_driver;
  }
  static const DriverApi kApi = load_driver();
  return kApi;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) {
    return;
  }
  const std::string message =
      fmt::format("the card failed to {}: {}", action, explain(driver(), result));
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY: throw OutOfMemory(message);
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: throw InputError(message);
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_LAUNCH_FAILED: throw KernelFault(message);
    default: throw NoGpuError(message);
  }
}

}  // namespace weft::cuda::card
