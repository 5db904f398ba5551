// What a kernel's fault does to the calls that follow it. As CUDA documents, it ends all of the
// process's work, on every GPU.
#include <cstdio>

#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

Status Context::on_halt(const MachineHalted& halted) {
  if (sticky_ != Status::Success) {
    return sticky_;
  }
  halt(halted.status);
  if (!halted.assertions.empty()) {
    static_cast<void>(std::fputs(halted.assertions.c_str(), stderr));
  } else if (!halted.fault.empty() && calls_in_progress_ == 0) {
    // No call will tell a host that spins on a flag.
    complain(halted.fault);
  }
  callbacks_.fail(halted.status);
  return halted.status;
}

Status Context::call_back(Stream* stream, const std::function<void(Status)>& function) {
  const Callbacks::Callback callback{[function] { function(Status::Success); }, function};
  const Status earlier_error = this_thread().last_error;
  bool was_in_time = false;
  bool is_added = false;
  ask([&](Context& cuda) { was_in_time = !cuda.has_faulted(); });
  const Status status = call([&](Context& cuda) {
    const StreamId queue = cuda.streams_.enter(cuda.streams_.resolve(stream));
    is_added = true;
    cuda.driver_.submit(queue, cuda.callbacks_.add(callback));
  });
  if (status == Status::Success || !was_in_time) {
    return status;
  }
  // A fault that struck during this very call is for the function to hear of.
  this_thread().last_error = earlier_error;
  return ask([&](Context& cuda) {
    require(cuda.has_faulted(), status);
    if (!is_added) {
      cuda.callbacks_.add(callback);
      cuda.callbacks_.fail(cuda.sticky_);
    }
  });
}

Status Context::reset_gpu() {
  ThreadState& thread = this_thread();
  const Status earlier_error = thread.last_error;
  const Status status = call([&](Context& cuda) { cuda.reset(thread.gpu); });
  if (status == Status::Success) {
    return status;
  }
  thread.last_error = earlier_error;
  return ask([&](Context& cuda) {
    require(cuda.has_faulted(), status);
    cuda.settings(cuda.visible().settle(thread)).is_lost = true;
  });
}

}  // namespace weft::cuda
