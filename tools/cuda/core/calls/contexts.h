// The start and the end of the driver API's contexts.
#pragma once

#include "tools/cuda/core/base/gpu_contexts.h"
#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// It becomes the calling thread's current one.
GpuContext& create_context(Context& cuda, GpuId gpu, unsigned flags);
GpuContext& retain_primary_context(Context& cuda, GpuId gpu);

void set_flags(Context& cuda, GpuContext& context, unsigned flags);

// These are whole calls, not parts of one. A context takes its memory with it, and a GPU's last
// one all that the GPU has.
Status destroy_context(GpuContext* handle);
Status release_primary_context(int ordinal);
Status reset_primary_context(int ordinal);

/// While one lives, the thread works in another context.
class ContextVisit {
 public:
  /// With null, it stays where it is.
  explicit ContextVisit(GpuContext* context) {
    if (context != nullptr) {
      set_current_context(context);
    }
  }
  ~ContextVisit() {
    ThreadState& thread = this_thread();
    thread.context = before_.context;
    thread.gpu = before_.gpu;
    thread.has_chosen_gpu = before_.has_chosen_gpu;
  }
  ContextVisit(const ContextVisit&) = delete;
  ContextVisit& operator=(const ContextVisit&) = delete;

 private:
  ThreadState before_ = this_thread();
};

}  // namespace weft::cuda
