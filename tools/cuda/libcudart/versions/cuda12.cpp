// What only libcudart.so.12 has in this form.
#include "tools/cuda/core/calls/managed.h"
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {

unsigned cuda_version() { return 12; }

extern "C" {

Status cudaRuntimeGetVersion(int* version) {
  return Context::ask([&](Context&) { required(version) = 12'090; });
}

Status cudaMemPrefetchAsync_v2(const void* memory, std::size_t size, Location to, unsigned flags,
                               Stream* stream) {
  return Context::call(
      [&](Context& cuda) { prefetch(cuda, stream, range_at(memory, size), to, flags); });
}
WEFT_PER_THREAD(cudaMemPrefetchAsync_v2, ptsz, 5)

Status cudaMemPrefetchAsync(const void* memory, std::size_t size, int device, Stream* stream) {
  constexpr int kHost = -1;
  return cudaMemPrefetchAsync_v2(
      memory, size, {device == kHost ? Location::Kind::Host : Location::Kind::Device, device}, 0,
      stream);
}
WEFT_PER_THREAD(cudaMemPrefetchAsync, ptsz, 4)

}  // extern "C"
}  // namespace weft::cuda::libcudart
