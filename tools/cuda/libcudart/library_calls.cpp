// Libraries of device code that a program loads itself.
#include "tools/cuda/core/calls/loaded_code.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

Status call_load_library(Module** library, CodeSource source, unsigned option_count,
                         const unsigned* options, void** values) {
  return Context::call([&](Context& cuda) {
    require(library != nullptr);
    *library = &load_code(cuda, source, {option_count, options, values}, std::nullopt);
  });
}

Status call_find_variable(void** start, std::size_t* size, Module* library, const char* name,
                          bool must_be_managed) {
  return Context::call([&](Context& cuda) {
    require(start != nullptr || size != nullptr);
    const Allocation variable = variable_named(cuda, library, name, must_be_managed);
    give_if_wanted(start, pointer_to(variable.start));
    give_if_wanted(size, variable.size.count());
  });
}

}  // namespace

extern "C" {

// A library's own options follow. They only offer CUDA ways to save memory.
Status cudaLibraryLoadData(Module** library, const void* image, const unsigned* options,
                           void** values, unsigned option_count) {
  return call_load_library(library, {.image = image}, option_count, options, values);
}
Status cudaLibraryLoadFromFile(Module** library, const char* file, const unsigned* options,
                               void** values, unsigned option_count) {
  return call_load_library(library, {.file = file}, option_count, options, values);
}

Status cudaLibraryUnload(Module* library) {
  return Context::call([&](Context& cuda) { unload_code(cuda, library, true); });
}

Status cudaLibraryGetKernel(const void** kernel, Module* library, const char* name) {
  return Context::call([&](Context& cuda) {
    require(kernel != nullptr);
    *kernel = kernel_named(cuda, library, name);
  });
}

Status cudaLibraryGetKernelCount(unsigned* count, Module* library) {
  return Context::call([&](Context& cuda) {
    required(count) = static_cast<unsigned>(kernels_in(cuda, library).size());
  });
}

Status cudaLibraryEnumerateKernels(const void** kernels, unsigned room, Module* library) {
  return Context::call([&](Context& cuda) {
    const std::vector<const void*> all = kernels_in(cuda, library);
    std::copy_n(all.begin(), std::min<std::size_t>(room, all.size()), &required(kernels));
  });
}

Status cudaLibraryGetGlobal(void** start, std::size_t* size, Module* library, const char* name) {
  return call_find_variable(start, size, library, name, false);
}
Status cudaLibraryGetManaged(void** start, std::size_t* size, Module* library, const char* name) {
  return call_find_variable(start, size, library, name, true);
}

}  // extern "C"

}  // namespace weft::cuda::libcudart
