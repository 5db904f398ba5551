#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda {

unsigned libcudart::cuda_version() { return kDriverVersion / 1000; }

namespace libcuda {
namespace {

/// Some statuses only the runtime has.
Status result_of(Status status) {
  switch (status) {
    case Status::InvalidConfiguration:
    case Status::InvalidPitchValue:
    case Status::InvalidDevicePointer:
    case Status::InvalidChannelDescriptor:
    case Status::InvalidMemcpyDirection:
    case Status::InvalidFilterSetting:
    case Status::InvalidNormSetting: return Status::InvalidValue;
    case Status::InvalidSymbol: return Status::NotFound;
    case Status::InvalidDeviceFunction: return Status::InvalidResourceHandle;
    default: return status;
  }
}

}  // namespace

Status as_driver(Needs needs, const std::function<Status()>& call) {
  ThreadState& thread = this_thread();
  if (needs != Needs::Nothing && !Context::has_started()) {
    return Status::InitializationError;
  }
  if (needs == Needs::Context && !thread.is_in_callback &&
      (thread.context == nullptr || !thread.context->is_active)) {
    return thread.context == nullptr ? Status::InvalidContext : Status::ContextIsDestroyed;
  }
  const Status last_error = thread.last_error;
  const bool was_in_call = std::exchange(thread.is_in_driver_call, true);
  const Status status = call();
  thread.is_in_driver_call = was_in_call;
  thread.last_error = last_error;
  return result_of(status);
}

Status as_driver_in(GpuContext* context, const std::function<Status()>& call) {
  if (context != nullptr) {
    if (const Status status = driver_ask(Needs::Init, [&](Context&) { context_at(context); });
        status != Status::Success) {
      return status;
    }
  }
  const ContextVisit visit(context);
  return as_driver(Needs::Context, call);
}

}  // namespace libcuda
}  // namespace weft::cuda
