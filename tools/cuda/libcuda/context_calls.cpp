// Contexts, and what a program may ask and set about the current one.
#include "tools/cuda/core/calls/ordering.h"
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// `CUctxCreateParams`.
struct ContextParams {
  const void* affinities;
  int affinity_count;
  const void* graphics;
};

GpuContext& primary_of(Context& cuda, int device) {
  return GpuContexts::of_process().primary(cuda.gpu(device));
}

/// Asks about that context, or with null about the current one.
Status ask_about(GpuContext* context, const std::function<void(Context&, GpuContext&)>& body) {
  return as_driver_in(context, [&] {
    return Context::ask([&](Context& cuda) { body(cuda, *this_thread().context); });
  });
}

Status accept_context_hint(std::string_view call) {
  return as_driver(Needs::Context, [&] { return accept_hint(call); });
}

}  // namespace

extern "C" {

Status cuDevicePrimaryCtxRetain(GpuContext** context, int device) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    require(context != nullptr);
    *context = &retain_primary_context(cuda, cuda.gpu(device));
  });
}

Status cuDevicePrimaryCtxRelease_v2(int device) {
  return as_driver(Needs::Init, [&] { return release_primary_context(device); });
}
WEFT_OLDER(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2, 1)

Status cuDevicePrimaryCtxReset_v2(int device) {
  return as_driver(Needs::Init, [&] { return reset_primary_context(device); });
}
WEFT_OLDER(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2, 1)

Status cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
  return driver_ask(Needs::Init,
                    [&](Context& cuda) { set_flags(cuda, primary_of(cuda, device), flags); });
}
WEFT_OLDER(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2, 2)

Status cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    const GpuContext& context = primary_of(cuda, device);
    required(flags) = cuda.settings(context.gpu).flags;
    required(is_active) = context.is_active ? 1 : 0;
  });
}

Status cuCtxCreate_v4(GpuContext** context, const ContextParams* params, unsigned flags,
                      int device) {
  return driver_call(Needs::Init, [&](Context& cuda) {
    require(context != nullptr);
    if (params != nullptr && (params->affinity_count != 0 || params->graphics != nullptr)) {
      cuda.unsupported("a context with only some of the SMs, or one shared with graphics");
    }
    *context = &create_context(cuda, cuda.gpu(device), flags);
  });
}
Status cuCtxCreate_v3(GpuContext** context, const void* affinities, int count, unsigned flags,
                      int device) {
  const ContextParams params{affinities, count, nullptr};
  return cuCtxCreate_v4(context, &params, flags, device);
}
Status cuCtxCreate_v2(GpuContext** context, unsigned flags, int device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

Status cuCtxDestroy_v2(GpuContext* context) {
  return as_driver(Needs::Init, [&] { return destroy_context(context); });
}
WEFT_OLDER(cuCtxDestroy, cuCtxDestroy_v2, 1)

Status cuCtxGetCurrent(GpuContext** context) {
  return as_driver(Needs::Init, [&] {
    give_if_wanted(context, this_thread().context);
    return context != nullptr ? Status::Success : Status::InvalidValue;
  });
}

Status cuCtxSetCurrent(GpuContext* context) {
  return driver_ask(Needs::Init, [&](Context&) {
    set_current_context(context != nullptr ? &context_at(context) : nullptr);
  });
}

Status cuCtxPushCurrent_v2(GpuContext* context) {
  return driver_ask(Needs::Init, [&](Context&) { push_context(context_at(&required(context))); });
}
WEFT_OLDER(cuCtxPushCurrent, cuCtxPushCurrent_v2, 1)

Status cuCtxPopCurrent_v2(GpuContext** context) {
  return driver_ask(Needs::Init, [&](Context&) { give_if_wanted(context, &pop_context()); });
}
WEFT_OLDER(cuCtxPopCurrent, cuCtxPopCurrent_v2, 1)

Status cuCtxGetDevice_v2(int* device, GpuContext* context) {
  return ask_about(context, [&](Context& cuda, const GpuContext& asked) {
    required(device) = cuda.visible().ordinal_of(asked.gpu);
  });
}
Status cuCtxGetDevice(int* device) { return cuCtxGetDevice_v2(device, nullptr); }

Status cuCtxGetId(GpuContext* context, std::uint64_t* id) {
  return ask_about(context, [&](Context&, const GpuContext& asked) { required(id) = asked.id; });
}

Status cuCtxGetApiVersion(GpuContext* context, unsigned* version) {
  constexpr unsigned kWithWidePointers = 3020;
  return ask_about(context, [&](Context&, GpuContext&) { required(version) = kWithWidePointers; });
}

Status cuCtxGetFlags(unsigned* flags) {
  return ask_about(nullptr, [&](Context& cuda, const GpuContext& current) {
    required(flags) = current.is_primary ? flags_of(cuda, current.gpu) : current.flags;
  });
}
Status cuCtxSetFlags(unsigned flags) {
  return ask_about(nullptr,
                   [&](Context& cuda, GpuContext& current) { set_flags(cuda, current, flags); });
}

Status cuCtxSynchronize_v2(GpuContext* context) {
  return as_driver_in(context, cudaDeviceSynchronize);
}
Status cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

WEFT_SAME(cuCtxGetLimit, cudaDeviceGetLimit, 2, Context)
WEFT_SAME(cuCtxSetLimit, cudaDeviceSetLimit, 2, Context)
WEFT_SAME(cuCtxGetCacheConfig, cudaDeviceGetCacheConfig, 1, Context)
WEFT_SAME(cuCtxSetCacheConfig, cudaDeviceSetCacheConfig, 1, Context)
WEFT_SAME(cuCtxGetSharedMemConfig, cudaDeviceGetSharedMemConfig, 1, Context)
WEFT_SAME(cuCtxGetStreamPriorityRange, cudaDeviceGetStreamPriorityRange, 2, Context)

Status cuCtxSetSharedMemConfig() { return accept_context_hint("cuCtxSetSharedMemConfig"); }
Status cuCtxResetPersistingL2Cache() { return accept_context_hint("cuCtxResetPersistingL2Cache"); }

Status cuCtxEnablePeerAccess(GpuContext* peer, unsigned flags) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    enable_peer_access(cuda, current_gpu(), context_at(peer).gpu, flags);
  });
}
Status cuCtxDisablePeerAccess(GpuContext* peer) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    disable_peer_access(cuda, current_gpu(), context_at(peer).gpu);
  });
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
