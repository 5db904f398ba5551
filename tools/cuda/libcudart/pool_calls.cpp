// Memory in a stream's order, and its pools.
#include "tools/cuda/core/calls/pooled_memory.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

Pools& pools_of(Context& cuda) { return cuda.allocations().pools(); }

GpuId pool_gpu(Context& cuda, const MemoryLocation* location, PoolProperties::Type type) {
  return gpu_of(cuda, {.type = type, .location = required(location)});
}

}  // namespace

extern "C" {

Status cudaMallocAsync(void** memory, std::size_t size, Stream* stream) {
  return Context::call([&](Context& cuda) {
    cuda.streams().resolve(stream);
    required(memory) = nullptr;
    *memory = pointer_to(allocate_in(cuda, stream, Bytes{size}));
  });
}
WEFT_PER_THREAD(cudaMallocAsync, ptsz, 3)

Status cudaMallocFromPoolAsync(void** memory, std::size_t size, Pool* pool, Stream* stream) {
  return Context::call([&](Context& cuda) {
    required(memory) = nullptr;
    *memory = pointer_to(allocate_in(cuda, stream, Bytes{size}, pools_of(cuda).resolve(pool)));
  });
}
WEFT_PER_THREAD(cudaMallocFromPoolAsync, ptsz, 4)

Status cudaFreeAsync(void* memory, Stream* stream) {
  return Context::call([&](Context& cuda) { free_in(cuda, stream, Address::of(memory)); });
}
WEFT_PER_THREAD(cudaFreeAsync, ptsz, 2)

Status cudaMemPoolCreate(Pool** pool, const PoolProperties* properties) {
  return Context::call([&](Context& cuda) {
    require(pool != nullptr);
    const GpuId gpu = gpu_of(cuda, required(properties));
    *pool = pools_of(cuda).create(gpu, Bytes{properties->limit}).get();
  });
}

Status cudaMemPoolDestroy(Pool* pool) {
  return Context::call([&](Context& cuda) { pools_of(cuda).destroy(pool); });
}

Status cudaDeviceGetDefaultMemPool(Pool** pool, int device) {
  return Context::call(
      [&](Context& cuda) { required(pool) = pools_of(cuda).default_of(cuda.gpu(device)).get(); });
}

Status cudaDeviceGetMemPool(Pool** pool, int device) {
  return Context::call(
      [&](Context& cuda) { required(pool) = pools_of(cuda).current_of(cuda.gpu(device)).get(); });
}

Status cudaDeviceSetMemPool(int device, Pool* pool) {
  return Context::call([&](Context& cuda) { pools_of(cuda).make_current(cuda.gpu(device), pool); });
}

Status cudaMemGetDefaultMemPool(Pool** pool, const MemoryLocation* location,
                                PoolProperties::Type type) {
  return Context::call([&](Context& cuda) {
    required(pool) = pools_of(cuda).default_of(pool_gpu(cuda, location, type)).get();
  });
}

Status cudaMemGetMemPool(Pool** pool, const MemoryLocation* location, PoolProperties::Type type) {
  return Context::call([&](Context& cuda) {
    required(pool) = pools_of(cuda).current_of(pool_gpu(cuda, location, type)).get();
  });
}

Status cudaMemSetMemPool(const MemoryLocation* location, PoolProperties::Type type, Pool* pool) {
  return Context::call(
      [&](Context& cuda) { pools_of(cuda).make_current(pool_gpu(cuda, location, type), pool); });
}

Status cudaMemPoolGetAttribute(Pool* pool, PoolAttribute attribute, void* value) {
  return Context::call(
      [&](Context& cuda) { get_attribute(*pools_of(cuda).resolve(pool), attribute, value); });
}

Status cudaMemPoolSetAttribute(Pool* pool, PoolAttribute attribute, const void* value) {
  return Context::call(
      [&](Context& cuda) { set_attribute(*pools_of(cuda).resolve(pool), attribute, value); });
}

Status cudaMemPoolTrimTo(Pool* pool, std::size_t kept) {
  return Context::call(
      [&](Context& cuda) { cuda.allocations().trim(*pools_of(cuda).resolve(pool), Bytes{kept}); });
}

Status cudaMemPoolSetAccess(Pool* pool, const PoolAccess* changes, std::size_t count) {
  return Context::call([&](Context& cuda) {
    Pool& known = *pools_of(cuda).resolve(pool);
    cuda.allocations().set_access(
        known, peers_after(cuda, known.gpu, known.peers, list_at(changes, count)));
  });
}

Status cudaMemPoolGetAccess(PoolAccess::Rights* rights, Pool* pool, const MemoryLocation* user) {
  return Context::call([&](Context& cuda) {
    required(rights) = rights_to(cuda, *pools_of(cuda).resolve(pool), required(user));
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
