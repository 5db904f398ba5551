// Allocation, and questions about memory.
#include "tools/cuda/libcudart/entry.h"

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

Status allocate(MemoryKind kind, void** memory, std::size_t size, unsigned flags, bool is_valid) {
  return Context::call([&](Context& cuda) {
    require(is_valid);
    required(memory) = nullptr;
    *memory = pointer_to(cuda.allocations().allocate(kind, current_gpu(), Bytes{size}, flags));
  });
}

/// More than any GPU has, if it overflows.
std::size_t product(std::size_t a, std::size_t b) {
  return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

std::size_t pitch_for(std::size_t width) {
  return std::max(width, round_up(width, AllocationMap::kAlignment.count()));
}

Allocations::Record pinned_record(Context& cuda, const void* memory) {
  const auto record = cuda.allocations().find(Address::of(memory));
  require(record && record->memory.kind != MemoryKind::Device);
  return *record;
}

void require_managed(Context& cuda, const void* memory, std::size_t size) {
  const auto known = cuda.driver().memory().find(Address::of(memory));
  require(known && known->kind == MemoryKind::Managed && size != 0 &&
          known->allocation.holds(Address::of(memory), Bytes{size}));
}

}  // namespace

Status prefetch(const void* memory, std::size_t size, Location to, unsigned flags, Stream* stream) {
  return Context::call([&](Context& cuda) {
    require(flags == 0 && to.kind >= Location::Kind::Device &&
            to.kind <= Location::Kind::CurrentHostNode);
    require_managed(cuda, memory, size);
    const auto gpu =
        to.kind == Location::Kind::Device ? std::optional{cuda.gpu(to.ordinal)} : std::nullopt;
    cuda.driver().prefetch(cuda.streams().enter(cuda.streams().resolve(stream)),
                           Address::of(memory), Bytes{size}, gpu);
  });
}

extern "C" {

Status cudaMalloc(void** memory, std::size_t size) {
  return allocate(MemoryKind::Device, memory, size, 0, true);
}

Status cudaMallocPitch(void** memory, std::size_t* pitch, std::size_t width, std::size_t height) {
  if (pitch != nullptr) {
    *pitch = pitch_for(width);
  }
  return allocate(MemoryKind::Device, memory, product(pitch_for(width), height), 0,
                  pitch != nullptr);
}

Status cudaMalloc3D(PitchedPointer* memory, Volume volume) {
  if (memory == nullptr) {
    return cudaMalloc(nullptr, 0);
  }
  *memory = {nullptr, 0, volume.width, volume.height};
  return cudaMallocPitch(&memory->start, &memory->pitch, volume.width,
                         product(volume.height, volume.depth));
}

Status cudaMallocManaged(void** memory, std::size_t size, unsigned attachment) {
  return allocate(MemoryKind::Managed, memory, size, 0, attachment == 1 || attachment == 2);
}

Status cudaHostAlloc(void** memory, std::size_t size, unsigned flags) {
  return allocate(MemoryKind::Pinned, memory, size, flags, flags < 8);
}

Status cudaMallocHost(void** memory, std::size_t size) { return cudaHostAlloc(memory, size, 0); }

Status cudaMallocAsync(void** memory, std::size_t size, Stream* stream) {
  return Context::call([&](Context& cuda) {
    Stream& order = cuda.streams().resolve(stream);
    required(memory) = nullptr;
    *memory = pointer_to(cuda.allocations().allocate_in(order, Bytes{size}));
  });
}
WEFT_PER_THREAD(cudaMallocAsync, ptsz, 3)

Status cudaHostRegister(void* memory, std::size_t size, unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(flags < 16);
    cuda.allocations().register_pages(current_gpu(), {static_cast<std::byte*>(memory), size},
                                      flags);
  });
}

Status cudaFree(void* memory) {
  return Context::call([&](Context& cuda) {
    cuda.allocations().free(Address::of(memory));
    cuda.flush_printing();
  });
}

Status cudaFreeAsync(void* memory, Stream* stream) {
  return Context::call([&](Context& cuda) {
    cuda.allocations().free_after(Address::of(memory), cuda.streams().resolve(stream));
  });
}
WEFT_PER_THREAD(cudaFreeAsync, ptsz, 2)

Status cudaFreeHost(void* memory) {
  return Context::call([&](Context& cuda) { cuda.allocations().free_pinned(Address::of(memory)); });
}

Status cudaHostUnregister(void* memory) {
  return Context::call(
      [&](Context& cuda) { cuda.allocations().unregister_pages(Address::of(memory)); });
}

Status cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(flags == 0 && pinned_record(cuda, on_host).memory.kind != MemoryKind::Managed);
    required(on_device) = on_host;
  });
}

Status cudaHostGetFlags(unsigned* flags, void* memory) {
  constexpr unsigned kMapped = 2;  // With unified addressing, all pinned memory is.
  return Context::call(
      [&](Context& cuda) { required(flags) = pinned_record(cuda, memory).flags | kMapped; });
}

Status cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return Context::call([&](Context& cuda) {
    if (free != nullptr) {
      cuda.modules().drop_closed();
      *free = cuda.allocations().free_on(current_gpu()).count();
    }
    if (total != nullptr) {
      *total = cuda.system().device(current_gpu()).memory.count();
    }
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

// Its last argument differs between CUDA 12 and 13.
Status cudaMemAdvise(const void* memory, std::size_t size, unsigned advice) {
  constexpr unsigned kKindsOfAdvice = 6;
  return Context::call([&](Context& cuda) {
    require(advice >= 1 && advice <= kKindsOfAdvice);
    require_managed(cuda, memory, size);
    cuda.reporter().note_hint("cudaMemAdvise");
  });
}

Status cudaStreamAttachMemAsync(Stream* stream, void* memory, std::size_t size, unsigned flags) {
  enum Attachment : unsigned { Global = 1, Host = 2, Single = 4 };
  return Context::call([&](Context& cuda) {
    const bool is_legacy = cuda.streams().is_legacy(cuda.streams().resolve(stream));
    require(flags == Global || flags == Host || (flags == Single && !is_legacy));
    require_managed(cuda, memory, 1);
    // Only a whole allocation can be attached. Managed variables share one with their module.
    const Allocations::Record record = pinned_record(cuda, memory);
    const Allocation whole = record.memory.allocation;
    require(record.is_variable ||
            (whole.start == Address::of(memory) && (size == 0 || Bytes{size} == whole.size)));
    cuda.reporter().note_hint("cudaStreamAttachMemAsync");
  });
}
WEFT_PER_THREAD(cudaStreamAttachMemAsync, ptsz, 4)

}  // extern "C"
}  // namespace weft::cuda::libcudart
