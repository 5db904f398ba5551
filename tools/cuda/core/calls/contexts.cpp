#include "tools/cuda/core/calls/contexts.h"

#include "tools/cuda/core/calls/devices.h"

namespace weft::cuda {
namespace {

/// `choose` gives the context that is to end, or null.
Status end_context(const std::function<GpuContext*(Context&)>& choose) {
  GpuContext* ended = nullptr;
  const Status status = Context::ask([&](Context& cuda) {
    if (GpuContext* chosen = choose(cuda); chosen != nullptr && chosen->is_active) {
      ended = chosen;
      ended->end();
    }
  });
  if (ended == nullptr) {
    return status;
  }
  const ContextVisit visit(ended);
  // After a fault this fails, but there is nothing left to save, and the context has ended.
  Context::call([&](Context& cuda) {
    cuda.streams().synchronize(ended->gpu);  // Other threads may make contexts meanwhile.
    if (GpuContexts::of_process().has_active_on(ended->gpu)) {
      cuda.flush_printing();
      cuda.allocations().free_all(ended->gpu, ended);
    } else {
      cuda.reset(ended->gpu);
    }
  });
  return Status::Success;
}

void apply_context_flags(Context& cuda, GpuId gpu, unsigned flags) {
  constexpr unsigned kCoreDumpFlags = 0x60;
  set_flags(cuda, gpu, flags & ~kCoreDumpFlags);
}

}  // namespace

GpuContext& create_context(Context& cuda, GpuId gpu, unsigned flags) {
  const unsigned of_primary = cuda.settings(gpu).flags;
  apply_context_flags(cuda, gpu, flags);
  GpuContexts& contexts = GpuContexts::of_process();
  if (contexts.has_active_on(gpu)) {
    cuda.settings(gpu).flags = of_primary;
  }
  GpuContext& context = contexts.create(gpu);
  context.flags = flags;
  context.is_active = true;
  push_context(context);
  return context;
}

GpuContext& retain_primary_context(Context& cuda, GpuId gpu) {
  require(!cuda.settings(gpu).is_lost, Status::DevicesUnavailable);
  GpuContext& context = GpuContexts::of_process().primary(gpu);
  context.is_active = true;
  ++context.retains;
  return context;
}

void set_flags(Context& cuda, GpuContext& context, unsigned flags) {
  apply_context_flags(cuda, context.gpu, flags);
  context.flags = flags;
}

Status destroy_context(GpuContext* handle) {
  return end_context([&](Context&) {
    require(handle != nullptr);
    require(!GpuContexts::of_process().resolve(handle).is_primary, Status::InvalidContext);
    if (this_thread().context == handle) {
      pop_context();
    }
    return handle;
  });
}

Status release_primary_context(int ordinal) {
  return end_context([&](Context& cuda) {
    GpuContext& context = GpuContexts::of_process().primary(cuda.gpu(ordinal));
    require(context.retains != 0, Status::InvalidContext);
    return --context.retains == 0 && !context.is_held_by_runtime ? &context : nullptr;
  });
}

Status reset_primary_context(int ordinal) {
  return end_context(
      [&](Context& cuda) { return &GpuContexts::of_process().primary(cuda.gpu(ordinal)); });
}

}  // namespace weft::cuda
