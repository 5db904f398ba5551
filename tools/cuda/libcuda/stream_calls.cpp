// Streams, events, callbacks and capture.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {

extern "C" {

WEFT_SAME(cuStreamCreate, cudaStreamCreateWithFlags, 2, Context)
WEFT_SAME(cuStreamCreateWithPriority, cudaStreamCreateWithPriority, 3, Context)
WEFT_SAME(cuStreamDestroy_v2, cudaStreamDestroy, 1, Init)
WEFT_OLDER(cuStreamDestroy, cuStreamDestroy_v2, 1)
WEFT_SAME_IN_STREAM(cuStreamGetFlags, cudaStreamGetFlags, 2)
WEFT_SAME_IN_STREAM(cuStreamGetPriority, cudaStreamGetPriority, 2)
WEFT_SAME_IN_STREAM(cuStreamGetId, cudaStreamGetId, 2)
WEFT_SAME_IN_STREAM(cuStreamGetDevice, cudaStreamGetDevice, 2)
WEFT_SAME_IN_STREAM(cuStreamGetAttribute, cudaStreamGetAttribute, 3)
WEFT_SAME_IN_STREAM(cuStreamSetAttribute, cudaStreamSetAttribute, 3)
WEFT_SAME_IN_STREAM(cuStreamCopyAttributes, cudaStreamCopyAttributes, 2)
WEFT_SAME_IN_STREAM(cuStreamSynchronize, cudaStreamSynchronize, 1)
WEFT_SAME_IN_STREAM(cuStreamQuery, cudaStreamQuery, 1)
WEFT_SAME_IN_STREAM(cuStreamWaitEvent, cudaStreamWaitEvent, 3)
WEFT_SAME_IN_STREAM(cuStreamAddCallback, cudaStreamAddCallback, 4)
WEFT_SAME_IN_STREAM(cuLaunchHostFunc, cudaLaunchHostFunc, 3)

Status cuStreamGetCtx_v2(Stream* stream, GpuContext** context, void** green_context) {
  const Needs needs = needs_of(stream);
  return driver_call(needs, [&](Context& cuda) {
    required(context) =
        needs == Needs::Context ? this_thread().context : cuda.streams().resolve(stream).context;
    give_if_wanted<void*>(green_context, nullptr);
  });
}
WEFT_PER_THREAD(cuStreamGetCtx_v2, ptsz, 3)
Status cuStreamGetCtx(Stream* stream, GpuContext** context) {
  return cuStreamGetCtx_v2(stream, context, nullptr);
}
WEFT_PER_THREAD(cuStreamGetCtx, ptsz, 2)

WEFT_SAME(cuEventCreate, cudaEventCreateWithFlags, 2, Context)
WEFT_SAME(cuEventDestroy_v2, cudaEventDestroy, 1, Init)
WEFT_OLDER(cuEventDestroy, cuEventDestroy_v2, 1)
WEFT_SAME_IN_STREAM(cuEventRecord, cudaEventRecord, 2)
WEFT_SAME_IN_STREAM(cuEventRecordWithFlags, cudaEventRecordWithFlags, 3)
WEFT_SAME(cuEventSynchronize, cudaEventSynchronize, 1, Init)
WEFT_SAME(cuEventQuery, cudaEventQuery, 1, Init)
WEFT_SAME(cuEventElapsedTime_v2, cudaEventElapsedTime, 3, Init)
WEFT_OLDER(cuEventElapsedTime, cuEventElapsedTime_v2, 3)

WEFT_SAME_IN_STREAM(cuStreamBeginCapture_v2, cudaStreamBeginCapture, 2)
WEFT_SAME_IN_STREAM(cuStreamBeginCaptureToGraph, cudaStreamBeginCaptureToGraph, 6)
WEFT_SAME_IN_STREAM(cuStreamEndCapture, cudaStreamEndCapture, 2)
WEFT_SAME_IN_STREAM(cuStreamIsCapturing, cudaStreamIsCapturing, 2)
WEFT_SAME_IN_STREAM(cuStreamGetCaptureInfo_v3, cudaStreamGetCaptureInfo_v3, 7)
WEFT_SAME_IN_STREAM(cuStreamUpdateCaptureDependencies_v2, cudaStreamUpdateCaptureDependencies_v2, 5)
WEFT_SAME(cuThreadExchangeStreamCaptureMode, cudaThreadExchangeStreamCaptureMode, 1, Init)

Status cuStreamGetCaptureInfo_v2(Stream* stream, CaptureStatus* status, std::uint64_t* id,
                                 Graph** graph, Node* const** tail, std::size_t* count) {
  return cuStreamGetCaptureInfo_v3(stream, status, id, graph, tail, nullptr, count);
}
WEFT_PER_THREAD(cuStreamGetCaptureInfo_v2, ptsz, 6)
Status cuStreamGetCaptureInfo(Stream* stream, CaptureStatus* status, std::uint64_t* id) {
  return cuStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}
WEFT_PER_THREAD(cuStreamGetCaptureInfo, ptsz, 3)

Status cuStreamUpdateCaptureDependencies(Stream* stream, Node* const* nodes, std::size_t count,
                                         unsigned flags) {
  return cuStreamUpdateCaptureDependencies_v2(stream, nodes, nullptr, count, flags);
}
WEFT_PER_THREAD(cuStreamUpdateCaptureDependencies, ptsz, 4)

}  // extern "C"

}  // namespace weft::cuda::libcuda
