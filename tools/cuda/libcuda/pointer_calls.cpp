// What a program may ask about an address.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// `CUpointer_attribute`.
enum class PointerAttribute : unsigned {
  Owner = 1,
  MemoryType,
  OnDevice,
  OnHost,
  PeerTokens,
  SynchronisesCopies,
  BufferId,
  IsManaged,
  Ordinal,
  CanBeShared,
  RangeStart,
  RangeSize,
  IsMapped,
  HandleTypes,
  AllowsRdma,
  Rights,
  OwningPool,
  MappingSize,
  MappingStart,
  BlockId,
  AllowsDecompression
};

/// An attribute's value, and the bytes that it has in the program.
struct PointerAnswer {
  std::uint64_t value;
  std::size_t size = sizeof(std::uint64_t);

  static PointerAnswer of_int(int value) {
    return {static_cast<std::uint32_t>(value), sizeof(int)};
  }
  void write_to(void* place) const {
    require(place != nullptr);
    std::memcpy(place, &value, size);
  }
};

/// For memory that CUDA does not know, it is null or the like, and a range is left as it was.
PointerAnswer pointer_answer(Context& cuda, const std::optional<Allocations::Record>& found,
                             Address address, PointerAttribute attribute) {
  using enum PointerAttribute;
  constexpr int kReadAndWrite = 3;
  const Allocations::Record record =
      found.value_or(Allocations::Record{.memory = {}, .gpu = {}, .context = nullptr});
  const MemoryKind kind = record.memory.kind;
  const Allocation& range = record.memory.allocation;
  const auto if_known = [&](int value) { return PointerAnswer::of_int(found ? value : 0); };
  switch (attribute) {
    case Owner: return {record.pool ? 0 : Address::of(record.context).value()};
    case MemoryType:
      return if_known(kind == MemoryKind::Device || kind == MemoryKind::Managed ? 2 : 1);
    case OnDevice: return {found ? address.value() : 0};
    case OnHost: return {found && kind == MemoryKind::Device ? 0 : address.value()};
    case BufferId:
    case BlockId: return {record.is_variable ? range.start.value() : record.id};
    case IsManaged: return if_known(kind == MemoryKind::Managed ? 1 : 0);
    case Ordinal:
      return PointerAnswer::of_int(found ? cuda.visible().ordinal_of(record.gpu)
                                         : MemoryLocation::kNoOrdinal);
    case RangeStart:
    case MappingStart: return {range.start.value(), found ? sizeof(Address) : 0};
    case RangeSize:
    case MappingSize: return {range.size.count(), found ? sizeof(Bytes) : 0};
    case IsMapped: return if_known(1);
    case Rights: return if_known(kReadAndWrite);
    case OwningPool: return {Address::of(record.pool.get()).value()};
    case HandleTypes: return {0};
    case CanBeShared: return if_known(record.can_be_shared() ? 1 : 0);
    case SynchronisesCopies:
    case AllowsRdma:
    case AllowsDecompression: return if_known(0);
    case PeerTokens: cuda.unsupported("CU_POINTER_ATTRIBUTE_P2P_TOKENS");
  }
  throw CallFailure(Status::InvalidValue);
}

}  // namespace

extern "C" {

Status cuPointerGetAttribute(void* answer, PointerAttribute attribute, Address address) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    const auto record = cuda.allocations().find(address);
    require(record &&
            (attribute != PointerAttribute::OnHost || record->memory.kind != MemoryKind::Device));
    pointer_answer(cuda, record, address, attribute).write_to(answer);
  });
}

Status cuPointerGetAttributes(unsigned count, const PointerAttribute* attributes, void** answers,
                              Address address) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    require(count != 0 && attributes != nullptr && answers != nullptr);
    const auto record = cuda.allocations().find(address);
    for (unsigned index = 0; index < count; ++index) {
      pointer_answer(cuda, record, address, attributes[index]).write_to(answers[index]);
    }
  });
}

Status cuPointerSetAttribute(const void* value, PointerAttribute attribute, Address address) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    require(value != nullptr && attribute == PointerAttribute::SynchronisesCopies &&
            cuda.allocations().find(address));
    cuda.reporter().note_hint("cuPointerSetAttribute");
  });
}

Status cuMemGetAddressRange_v2(Address* start, std::size_t* size, Address address) {
  return driver_ask(Needs::Context, [&](Context& cuda) {
    const auto record = cuda.allocations().find(address);
    require(record.has_value(), Status::NotFound);
    give_if_wanted(start, record->memory.allocation.start);
    give_if_wanted(size, record->memory.allocation.size.count());
  });
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
