// Device code that a program loads itself: the driver's modules, and libraries.
//
// A `CUmodule` and a `CUlibrary` both point to a Module. A `CUfunction` and a `CUkernel` are what
// stands for the kernel in the Registry, so either API can launch the other's.
#pragma once

#include "tools/cuda/core/code/jit_options.h"
#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// In the program's memory, or in a file.
struct CodeSource {
  const void* image = nullptr;
  const char* file = nullptr;
};

/// A module is for one GPU. Without one it is a library, which is for all.
Module& load_code(Context& cuda, CodeSource source, JitOptions options, std::optional<GpuId> gpu);
void unload_code(Context& cuda, Module* handle, bool is_library);

const void* kernel_named(Context& cuda, Module* handle, const char* name);
std::vector<const void*> kernels_in(Context& cuda, Module* handle);
/// Where it is on the current GPU.
Allocation variable_named(Context& cuda, Module* handle, const char* name,
                          bool must_be_managed = false);

/// A file's bytes, or a failure with CUDA's status.
std::vector<std::byte> read_code_file(const char* path);
/// A card's driver gives no cause for a failure of `work`, unless asked for a log. A finding does.
void explaining_failure(std::string_view what, const std::function<void()>& work);

}  // namespace weft::cuda
