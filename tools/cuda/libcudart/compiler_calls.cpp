// The calls that only nvcc's own code makes.
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {
namespace {

struct FatBinaryWrapper {
  int magic;
  int version;
  const void* contents;
};

/// What stood between <<< and >>>. The arguments that follow may launch kernels themselves.
struct PendingLaunches {
  struct Config {
    isa::LaunchShape shape;
    Stream* stream = nullptr;
  };

  std::array<Config, 16> configs;
  std::size_t count = 0;
};

thread_local PendingLaunches pending_launches;

}  // namespace

extern "C" {

Module* __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  return &Registry::of_process().add_module(wrapper->contents);
}

// Modules are loaded when first used.
void __cudaRegisterFatBinaryEnd() {}

void __cudaUnregisterFatBinary(const Module* module) { Registry::of_process().unregister(*module); }

void __cudaRegisterFunction(Module* module, const void* on_host, const char* /*on_device*/,
                            const char* name) {
  Registry::of_process().add_kernel(on_host, {module, name});
}

void __cudaRegisterVar(Module* module, const void* on_host, const char* /*on_device*/,
                       const char* name) {
  Registry::of_process().add_variable(on_host, {module, name});
}

void __cudaRegisterManagedVar(Module* module, void** pointer, const char* /*on_device*/,
                              const char* name) {
  module->managed.push_back({name, pointer});
}

/// Comes before the host's first use of a managed variable.
bool __cudaInitModule(Module* module) {
  return Context::call([&](Context& cuda) { cuda.modules().load(*module, current_gpu()); }) ==
         Status::Success;
}

/// A kernel's handle is its function on the host.
Status __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return Status::Success;
}

Status cudaGetKernel(const void** handle, const void* kernel) {
  return Context::ask([&](Context&) {
    require(Registry::of_process().kernel(kernel).has_value(), Status::InvalidDeviceFunction);
    required(handle) = kernel;
  });
}

Status __cudaPushCallConfiguration(isa::Dim3 grid, isa::Dim3 block, std::size_t dynamic_shared,
                                   Stream* stream) {
  if (pending_launches.count == pending_launches.configs.size()) {
    return Context::refuse("a launch within the arguments of 16 others");
  }
  pending_launches.configs.at(pending_launches.count++) = {{grid, block, Bytes{dynamic_shared}},
                                                           stream};
  return Status::Success;
}

Status __cudaPopCallConfiguration(isa::Dim3* grid, isa::Dim3* block, std::size_t* dynamic_shared,
                                  Stream** stream) {
  if (pending_launches.count == 0) {
    return this_thread().last_error = Status::MissingConfiguration;
  }
  const PendingLaunches::Config& config = pending_launches.configs.at(--pending_launches.count);
  *grid = config.shape.grid;
  *block = config.shape.block;
  *dynamic_shared = config.shape.dynamic_shared.count();
  *stream = config.stream;
  return Status::Success;
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
