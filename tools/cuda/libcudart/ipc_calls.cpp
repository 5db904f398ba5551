// Memory and events that processes share.
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
extern "C" {

Status cudaIpcGetMemHandle(IpcHandle* handle, void* memory) {
  return Context::call(
      [&](Context& cuda) { required(handle) = export_memory(cuda, Address::of(memory)); });
}

Status cudaIpcOpenMemHandle(void** memory, IpcHandle handle, unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(memory != nullptr);
    *memory = pointer_to(open_memory(cuda, handle, flags));
  });
}

Status cudaIpcCloseMemHandle(void* memory) {
  return Context::call([&](Context& cuda) { cuda.allocations().close(Address::of(memory)); });
}

Status cudaIpcGetEventHandle(IpcHandle* handle, Event* event) {
  return Context::call([&](Context& cuda) { required(handle) = export_event(cuda, event); });
}

Status cudaIpcOpenEventHandle(Event** event, IpcHandle handle) {
  return Context::call([&](Context& cuda) {
    require(event != nullptr);
    *event = &open_event(cuda, handle);
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
