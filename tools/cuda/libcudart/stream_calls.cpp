// Streams, events and callbacks.
#include "tools/cuda/core/calls/ordering.h"
#include "tools/cuda/core/calls/stream_attributes.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {

extern "C" {

Status cudaStreamCreateWithPriority(Stream** stream, unsigned flags, int priority) {
  return Context::call([&](Context& cuda) {
    require(stream != nullptr);
    *stream = &cuda.streams().create(current_gpu(), flags, priority);
  });
}

Status cudaStreamCreateWithFlags(Stream** stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, Stream::kLeastPriority);
}

Status cudaStreamCreate(Stream** stream) { return cudaStreamCreateWithFlags(stream, 0); }

Status cudaStreamDestroy(Stream* stream) {
  return Context::call([&](Context& cuda) { cuda.streams().destroy(stream); });
}

Status cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return Context::call([&](Context&) {
    give_if_wanted(least, Stream::kLeastPriority);
    give_if_wanted(greatest, Stream::kGreatestPriority);
  });
}

Status cudaStreamGetFlags(Stream* stream, unsigned* flags) {
  return Context::call(
      [&](Context& cuda) { required(flags) = cuda.streams().resolve(stream).flags; });
}
WEFT_PER_THREAD(cudaStreamGetFlags, ptsz, 2)

Status cudaStreamGetPriority(Stream* stream, int* priority) {
  return Context::call(
      [&](Context& cuda) { required(priority) = cuda.streams().resolve(stream).priority; });
}
WEFT_PER_THREAD(cudaStreamGetPriority, ptsz, 2)

Status cudaStreamGetId(Stream* stream, std::uint64_t* id) {
  return Context::call([&](Context& cuda) { required(id) = cuda.streams().resolve(stream).id; });
}
WEFT_PER_THREAD(cudaStreamGetId, ptsz, 2)

Status cudaStreamGetDevice(Stream* stream, int* device) {
  return Context::call([&](Context& cuda) {
    required(device) = cuda.visible().ordinal_of(cuda.streams().resolve(stream).gpu);
  });
}
WEFT_PER_THREAD(cudaStreamGetDevice, ptsz, 2)

Status cudaStreamGetAttribute(Stream* stream, LaunchAttribute::Id id,
                              LaunchAttribute::Value* value) {
  return Context::call(
      [&](Context& cuda) { required(value) = attribute_of(cuda.streams().resolve(stream), id); });
}
WEFT_PER_THREAD(cudaStreamGetAttribute, ptsz, 3)

Status cudaStreamSetAttribute(Stream* stream, LaunchAttribute::Id id,
                              const LaunchAttribute::Value* value) {
  return Context::call([&](Context& cuda) {
    set_attribute(cuda, cuda.streams().resolve(stream), {id, required(value)});
  });
}
WEFT_PER_THREAD(cudaStreamSetAttribute, ptsz, 3)

Status cudaStreamCopyAttributes(Stream* to, Stream* from) {
  return Context::call([&](Context& cuda) {
    copy_attributes(cuda.streams().resolve(to), cuda.streams().resolve(from));
  });
}
WEFT_PER_THREAD(cudaStreamCopyAttributes, ptsz, 2)

Status cudaStreamSynchronize(Stream* stream) {
  return Context::call([&](Context& cuda) { synchronize_stream(cuda, stream); });
}
WEFT_PER_THREAD(cudaStreamSynchronize, ptsz, 1)

Status cudaStreamQuery(Stream* stream) {
  return Context::call([&](Context& cuda) { query_stream(cuda, stream); });
}
WEFT_PER_THREAD(cudaStreamQuery, ptsz, 1)

Status cudaStreamWaitEvent(Stream* stream, Event* event, unsigned flags) {
  return Context::call([&](Context& cuda) { wait_for_event(cuda, stream, event, flags); });
}
WEFT_PER_THREAD(cudaStreamWaitEvent, ptsz, 3)

Status cudaLaunchHostFunc(Stream* stream, void (*function)(void*), void* argument) {
  return Context::call([&](Context& cuda) { run_on_host(cuda, stream, {function, argument}); });
}
WEFT_PER_THREAD(cudaLaunchHostFunc, ptsz, 3)

Status cudaStreamAddCallback(Stream* stream, void (*function)(Stream*, Status, void*),
                             void* argument, unsigned flags) {
  if (function == nullptr || flags != 0) {
    return reject_argument();
  }
  return Context::call_back(stream, [=](Status status) { function(stream, status, argument); });
}
WEFT_PER_THREAD(cudaStreamAddCallback, ptsz, 4)

Status cudaEventCreateWithFlags(Event** event, unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(event != nullptr);
    *event = &cuda.events().create(current_gpu(), flags);
  });
}

Status cudaEventCreate(Event** event) { return cudaEventCreateWithFlags(event, 0); }

Status cudaEventDestroy(Event* event) {
  return Context::call([&](Context& cuda) { cuda.events().destroy(event); });
}

Status cudaEventRecordWithFlags(Event* event, Stream* stream, unsigned flags) {
  return Context::call([&](Context& cuda) { record_event(cuda, event, stream, flags); });
}
WEFT_PER_THREAD(cudaEventRecordWithFlags, ptsz, 3)

Status cudaEventRecord(Event* event, Stream* stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}
WEFT_PER_THREAD(cudaEventRecord, ptsz, 2)

Status cudaEventSynchronize(Event* event) {
  return Context::call([&](Context& cuda) { synchronize_event(cuda, event); });
}

Status cudaEventQuery(Event* event) {
  return Context::call([&](Context& cuda) { query_event(cuda, event); });
}

Status cudaEventElapsedTime(float* milliseconds, Event* from, Event* to) {
  return Context::call([&](Context& cuda) {
    require(milliseconds != nullptr);
    *milliseconds = static_cast<float>(cuda.events().elapsed(from, to) / 1_ms);
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
