#include "tools/cuda/core/base/gpu_contexts.h"

#include <algorithm>
#include <memory>

namespace weft::cuda {

struct CoveredContext {
  GpuContext* context;
  CoveredContext* next;
};

namespace {

void put_on_top(ThreadState& thread, GpuContext* context) {
  thread.context = context;
  if (context != nullptr) {
    thread.gpu = context->gpu;
    thread.has_chosen_gpu = true;
  }
}

}  // namespace

GpuContexts& GpuContexts::of_process() {
  static auto* const contexts = new GpuContexts;  // Calls may come from the program's destructors.
  return *contexts;
}

GpuContext& GpuContexts::create(GpuId gpu) {
  GpuContext& context = all_.emplace_back();
  context.gpu = gpu;
  context.id = all_.size();
  handles_.insert(&context);
  return context;
}

GpuContext& GpuContexts::primary(GpuId gpu) {
  GpuContext*& context = primaries_[gpu];
  if (context == nullptr) {
    context = &create(gpu);
    context->is_primary = true;
  }
  return *context;
}

GpuContext& GpuContexts::resolve(GpuContext* handle) const {
  require(handles_.contains(handle), Status::InvalidContext);
  require(handle->is_primary || handle->is_active, Status::ContextIsDestroyed);
  return *handle;
}

bool GpuContexts::has_active_on(GpuId gpu) const {
  return std::ranges::any_of(
      all_, [&](const GpuContext& context) { return context.gpu == gpu && context.is_active; });
}

void set_current_context(GpuContext* context) {
  if (context != nullptr) {
    put_on_top(this_thread(), context);
  } else if (this_thread().context != nullptr) {
    pop_context();
  }
}

void push_context(GpuContext& context) {
  ThreadState& thread = this_thread();
  if (thread.context != nullptr) {
    thread.covered_contexts = new CoveredContext{thread.context, thread.covered_contexts};
  }
  put_on_top(thread, &context);
}

GpuContext& pop_context() {
  ThreadState& thread = this_thread();
  require(thread.context != nullptr, Status::InvalidContext);
  GpuContext& popped = *thread.context;
  const std::unique_ptr<CoveredContext> below{thread.covered_contexts};
  thread.covered_contexts = below ? below->next : nullptr;
  put_on_top(thread, below ? below->context : nullptr);
  return popped;
}

void use_primary_context(GpuId gpu) {
  GpuContext& context = GpuContexts::of_process().primary(gpu);
  context.is_active = true;
  context.is_held_by_runtime = true;
  set_current_context(&context);
}

void settle_context(const ThreadState& thread) {
  const GpuContext* const current = thread.context;
  if (thread.is_in_driver_call) {
    return;
  }
  if (current == nullptr || (current->is_primary && !current->is_held_by_runtime)) {
    use_primary_context(thread.gpu);
  } else {
    require(current->is_active, Status::ContextIsDestroyed);
  }
}

}  // namespace weft::cuda
