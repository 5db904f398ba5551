// Allocation, pools and managed memory.
#include "tools/cuda/core/calls/managed.h"
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// Where the runtime gives null for no bytes, the driver fails.
Status call_allocate(bool has_bytes, const std::function<Status()>& allocate) {
  return as_driver(Needs::Context, [&] { return has_bytes ? allocate() : reject_argument(); });
}

}  // namespace

extern "C" {

Status cuMemAlloc_v2(void** memory, std::size_t size) {
  return call_allocate(size != 0, [&] { return cudaMalloc(memory, size); });
}

Status cuMemAllocPitch_v2(void** memory, std::size_t* pitch, std::size_t width, std::size_t height,
                          unsigned element_size) {
  return call_allocate(
      width != 0 && height != 0 && (element_size == 4 || element_size == 8 || element_size == 16),
      [&] { return cudaMallocPitch(memory, pitch, width, height); });
}

Status cuMemAllocManaged(void** memory, std::size_t size, unsigned attachment) {
  return call_allocate(size != 0, [&] { return cudaMallocManaged(memory, size, attachment); });
}

WEFT_SAME(cuMemAllocHost_v2, cudaMallocHost, 2, Context)
WEFT_SAME(cuMemHostAlloc, cudaHostAlloc, 3, Context)
WEFT_SAME(cuMemHostRegister_v2, cudaHostRegister, 3, Context)
WEFT_OLDER(cuMemHostRegister, cuMemHostRegister_v2, 3)
WEFT_SAME(cuMemHostUnregister, cudaHostUnregister, 1, Init)
WEFT_SAME(cuMemFree_v2, cudaFree, 1, Init)
WEFT_SAME(cuMemFreeHost, cudaFreeHost, 1, Init)
WEFT_SAME(cuMemHostGetDevicePointer_v2, cudaHostGetDevicePointer, 3, Context)
WEFT_SAME(cuMemHostGetFlags, cudaHostGetFlags, 2, Context)
WEFT_SAME(cuMemGetInfo_v2, cudaMemGetInfo, 2, Context)

WEFT_SAME(cuIpcGetMemHandle, cudaIpcGetMemHandle, 2, Context)
WEFT_SAME(cuIpcOpenMemHandle_v2, cudaIpcOpenMemHandle, 3, Context)
WEFT_OLDER(cuIpcOpenMemHandle, cuIpcOpenMemHandle_v2, 3)
WEFT_SAME(cuIpcCloseMemHandle, cudaIpcCloseMemHandle, 1, Context)
WEFT_SAME(cuIpcGetEventHandle, cudaIpcGetEventHandle, 2, Init)
WEFT_SAME(cuIpcOpenEventHandle, cudaIpcOpenEventHandle, 2, Context)

WEFT_SAME_IN_STREAM(cuMemAllocAsync, cudaMallocAsync, 3)
WEFT_SAME_IN_STREAM(cuMemAllocFromPoolAsync, cudaMallocFromPoolAsync, 4)
WEFT_SAME_IN_STREAM(cuMemFreeAsync, cudaFreeAsync, 2)
WEFT_SAME(cuMemPoolCreate, cudaMemPoolCreate, 2, Init)
WEFT_SAME(cuMemPoolDestroy, cudaMemPoolDestroy, 1, Init)
WEFT_SAME(cuMemPoolGetAttribute, cudaMemPoolGetAttribute, 3, Init)
WEFT_SAME(cuMemPoolSetAttribute, cudaMemPoolSetAttribute, 3, Init)
WEFT_SAME(cuMemPoolGetAccess, cudaMemPoolGetAccess, 3, Init)
WEFT_SAME(cuMemPoolSetAccess, cudaMemPoolSetAccess, 3, Init)
WEFT_SAME(cuMemPoolTrimTo, cudaMemPoolTrimTo, 2, Init)
WEFT_SAME(cuDeviceGetDefaultMemPool, cudaDeviceGetDefaultMemPool, 2, Init)
WEFT_SAME(cuDeviceGetMemPool, cudaDeviceGetMemPool, 2, Init)
WEFT_SAME(cuDeviceSetMemPool, cudaDeviceSetMemPool, 2, Init)
WEFT_SAME(cuMemGetDefaultMemPool, cudaMemGetDefaultMemPool, 3, Init)
WEFT_SAME(cuMemGetMemPool, cudaMemGetMemPool, 3, Init)
WEFT_SAME(cuMemSetMemPool, cudaMemSetMemPool, 3, Init)

Status cuMemPrefetchAsync_v2(const void* memory, std::size_t size, MemoryLocation to,
                             unsigned flags, Stream* stream) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    prefetch(cuda, stream, range_at(memory, size), to, flags);
  });
}
WEFT_PER_THREAD(cuMemPrefetchAsync_v2, ptsz, 5)
Status cuMemPrefetchAsync(const void* memory, std::size_t size, int device, Stream* stream) {
  return cuMemPrefetchAsync_v2(memory, size, MemoryLocation::of_ordinal(device), 0, stream);
}
WEFT_PER_THREAD(cuMemPrefetchAsync, ptsz, 4)

Status cuMemAdvise_v2(const void* memory, std::size_t size, unsigned advice, MemoryLocation where) {
  return driver_call(Needs::Init,
                     [&](Context& cuda) { advise(cuda, range_at(memory, size), advice, where); });
}
Status cuMemAdvise(const void* memory, std::size_t size, unsigned advice, int device) {
  return cuMemAdvise_v2(memory, size, advice, MemoryLocation::of_ordinal(device));
}

WEFT_SAME(cuMemRangeGetAttribute, cudaMemRangeGetAttribute, 5, Init)
WEFT_SAME(cuMemRangeGetAttributes, cudaMemRangeGetAttributes, 6, Init)
WEFT_SAME_IN_STREAM(cuStreamAttachMemAsync, cudaStreamAttachMemAsync, 4)

}  // extern "C"

}  // namespace weft::cuda::libcuda
