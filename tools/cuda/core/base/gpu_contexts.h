// The contexts of CUDA's driver API. All on one GPU share its default stream, limits and peers.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <set>

#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

/// A `CUcontext` points to one of these. None is ever freed, so a stale one can be told.
struct GpuContext {
  GpuId gpu{};
  std::uint64_t id = 0;
  bool is_primary = false;
  std::atomic<bool> is_active = false;  ///< It may be read outside a call.
  unsigned flags = 0;                   ///< Of a created one. A primary one has its GPU's.
  // A primary one lasts while either holds it.
  unsigned retains = 0;
  bool is_held_by_runtime = false;

  void end() {
    is_active = false;
    is_held_by_runtime = false;
  }
};

/// Only to be used within calls, which take turns.
class GpuContexts {
 public:
  static GpuContexts& of_process();

  GpuContext& create(GpuId gpu);
  GpuContext& primary(GpuId gpu);
  /// Throws CallFailure. A primary context need not be active.
  GpuContext& resolve(GpuContext* handle) const;
  [[nodiscard]] bool has_active_on(GpuId gpu) const;

 private:
  std::deque<GpuContext> all_;
  std::set<const GpuContext*> handles_;
  std::map<GpuId, GpuContext*> primaries_;
};

// These change the calling thread's stack. The runtime's device follows its top.
/// Takes the top's place. Null pops it.
void set_current_context(GpuContext* context);
void push_context(GpuContext& context);
/// Throws CallFailure if there is none.
GpuContext& pop_context();
/// As `cudaSetDevice` does.
void use_primary_context(GpuId gpu);
/// A call of the runtime takes the current context, or else its device's primary one. Throws
/// CallFailure.
void settle_context(const ThreadState& thread);

}  // namespace weft::cuda
