#pragma once

#include <optional>

#include "sim/memory/address.h"
#include "sim/runtime/collective.h"
#include "tools/cuda/core/base/status.h"

namespace weft::cuda {

/// `cudaStreamCaptureMode`: whose captures forbid the calls that are not safe during one.
enum class CaptureMode : unsigned { Global, ThreadLocal, Relaxed };

struct GpuContext;
struct CoveredContext;

/// What CUDA keeps for each of the program's threads. It has no destructor, since calls may still
/// come while a thread or the program ends.
struct ThreadState {
  GpuId gpu{};
  bool has_chosen_gpu = false;
  Status last_error = Status::Success;
  std::optional<unsigned> number;  ///< In the order of the threads' first calls.
  bool is_in_callback = false;
  Time slept;  ///< In that callback.
  /// Whether the call in progress was compiled with --default-stream per-thread.
  bool has_own_default_stream = false;
  CaptureMode capture_mode = CaptureMode::Global;
  GpuContext* context = nullptr;  ///< The top of its stack.
  CoveredContext* covered_contexts = nullptr;
  bool is_in_driver_call = false;
  std::optional<CollectiveTag> collective;  ///< While a library launches the kernel of one.
};

ThreadState& this_thread();

}  // namespace weft::cuda
