// Allocation, and questions about memory.
#include "tools/cuda/core/calls/managed.h"
#include "tools/cuda/core/calls/memory.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

/// `cudaPointerAttributes`, as far as CUDA 12 has it.
struct PointerAttributes {
  enum class Type : int { Unregistered, Host, Device, Managed };

  Type type;
  int device;
  void* on_device;
  void* on_host;
};

Status allocate(MemoryKind kind, void** memory, Bytes size, unsigned flags = 0) {
  return Context::call([&](Context& cuda) {
    const AllocationRequest request(kind, size, flags);
    required(memory) = nullptr;
    *memory = pointer_to(request.grant(cuda, current_gpu()));
  });
}

Status allocate_pitched(void** memory, std::size_t& pitch, Volume volume) {
  pitch = pitch_for(Bytes{volume.width}).count();
  return allocate(MemoryKind::Device, memory, pitched_size_of(volume));
}

}  // namespace

extern "C" {

Status cudaMalloc(void** memory, std::size_t size) {
  return allocate(MemoryKind::Device, memory, Bytes{size});
}

Status cudaMallocPitch(void** memory, std::size_t* pitch, std::size_t width, std::size_t height) {
  return pitch != nullptr ? allocate_pitched(memory, *pitch, {width, height, 1})
                          : reject_argument();
}

Status cudaMalloc3D(PitchedPointer* memory, Volume volume) {
  if (memory == nullptr) {
    return reject_argument();
  }
  *memory = {nullptr, 0, volume.width, volume.height};
  return allocate_pitched(&memory->start, memory->pitch, volume);
}

Status cudaMallocManaged(void** memory, std::size_t size, unsigned attachment) {
  return allocate(MemoryKind::Managed, memory, Bytes{size}, attachment);
}

Status cudaHostAlloc(void** memory, std::size_t size, unsigned flags) {
  return allocate(MemoryKind::Pinned, memory, Bytes{size}, flags);
}

Status cudaMallocHost(void** memory, std::size_t size) { return cudaHostAlloc(memory, size, 0); }

Status cudaHostRegister(void* memory, std::size_t size, unsigned flags) {
  return Context::call([&](Context& cuda) {
    register_pages(cuda, current_gpu(), {static_cast<std::byte*>(memory), size}, flags);
  });
}

Status cudaFree(void* memory) {
  return Context::call([&](Context& cuda) { free_memory(cuda, Address::of(memory)); });
}

Status cudaFreeHost(void* memory) {
  return Context::call([&](Context& cuda) { free_pinned(cuda, Address::of(memory)); });
}

Status cudaHostUnregister(void* memory) {
  return Context::call([&](Context& cuda) { unregister_pages(cuda, Address::of(memory)); });
}

Status cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return Context::call([&](Context& cuda) {
    required(on_device) = pointer_to(device_address_of(cuda, Address::of(on_host), flags));
  });
}

Status cudaHostGetFlags(unsigned* flags, void* memory) {
  return Context::call(
      [&](Context& cuda) { required(flags) = host_flags_of(cuda, Address::of(memory)); });
}

Status cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return Context::call([&](Context& cuda) {
    if (free != nullptr) {
      *free = unused_memory_on(cuda, current_gpu()).count();
    }
    give_if_wanted(total, cuda.system().device(current_gpu()).memory.count());
  });
}

Status cudaPointerGetAttributes(PointerAttributes* attributes, void* memory) {
  using Type = PointerAttributes::Type;
  constexpr int kNoDevice = -2;
  return Context::call([&](Context& cuda) {
    required(attributes) = {Type::Unregistered, kNoDevice, nullptr, memory};
    if (const auto record = cuda.allocations().find(Address::of(memory))) {
      const MemoryKind kind = record->memory.kind;
      *attributes = {kind == MemoryKind::Managed ? Type::Managed : Type::Host,
                     cuda.visible().ordinal_of(record->gpu), memory, memory};
      if (kind == MemoryKind::Device) {
        attributes->type = Type::Device;
        attributes->on_host = nullptr;
      }
    }
  });
}

Status cudaGetSymbolAddress(void** memory, const void* symbol) {
  return Context::call([&](Context& cuda) {
    required(memory) = pointer_to(cuda.modules().variable(symbol, current_gpu()).start);
  });
}

Status cudaGetSymbolSize(std::size_t* size, const void* symbol) {
  return Context::call([&](Context& cuda) {
    required(size) = cuda.modules().variable(symbol, current_gpu()).size.count();
  });
}

Status cudaMemRangeGetAttributes(void** answers, const std::size_t* answer_sizes,
                                 const unsigned* attributes, std::size_t count, const void* memory,
                                 std::size_t size) {
  return Context::call([&](Context& cuda) {
    require(answers != nullptr && answer_sizes != nullptr && attributes != nullptr && count != 0);
    for (std::size_t index = 0; index < count; ++index) {
      query_range(cuda, range_at(memory, size), attributes[index], answers[index],
                  answer_sizes[index]);
    }
  });
}

Status cudaMemRangeGetAttribute(void* answer, std::size_t answer_size, unsigned attribute,
                                const void* memory, std::size_t size) {
  return cudaMemRangeGetAttributes(&answer, &answer_size, &attribute, 1, memory, size);
}

Status cudaStreamAttachMemAsync(Stream* stream, void* memory, std::size_t size, unsigned flags) {
  return Context::call([&](Context& cuda) { attach(cuda, stream, range_at(memory, size), flags); });
}
WEFT_PER_THREAD(cudaStreamAttachMemAsync, ptsz, 4)

}  // extern "C"
}  // namespace weft::cuda::libcudart
