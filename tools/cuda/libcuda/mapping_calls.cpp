// Virtual memory, and multicast objects.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// `CUmemAllocationProp`.
struct BlockProperties {
  PoolProperties::Type type;
  unsigned handle_types;
  MemoryLocation location;
  void* security = nullptr;
  std::array<std::byte, 8> flags{};
};

/// `CUmulticastObjectProp`.
struct MulticastProperties {
  unsigned gpus;
  std::size_t size;
  std::uint64_t handle_types;
  std::uint64_t flags;
};

Status on_mappings(const std::function<void(Context&, VirtualMemory&)>& body) {
  return driver_call(Needs::Init, [&](Context& cuda) { body(cuda, cuda.virtual_memory()); });
}

// Programs try the other kinds, and do without them, as the device's attributes tell them to.
void require_known_types(std::uint64_t handle_types) {
  require((handle_types & ~std::uint64_t{kByFileDescriptor}) == 0, Status::NotSupported);
}

GpuId gpu_at(Context& cuda, MemoryLocation location) {
  require(location.kind != MemoryLocation::Kind::Invalid);
  require(location.kind == MemoryLocation::Kind::Device, Status::NotSupported);
  return cuda.gpu(location.ordinal);
}

GpuSet users_after(Context& cuda, const MappedRange& mapping, std::span<const PoolAccess> changes) {
  using enum PoolAccess::Rights;
  GpuSet users = mapping.users;
  for (const auto& [location, rights] : changes) {
    const GpuId user = gpu_at(cuda, location);
    const GpuId owner = allocated_on(mapping.target).value_or(user);
    require(rights == None || rights == Read || rights == ReadWrite);
    require(rights == None || user == owner || can_access_peer(cuda, user, owner),
            Status::InvalidDevice);
    if (rights == Read) {
      cuda.unsupported("access to a mapping that is only for reading");
    }
    users[index_of(user)] = rights == ReadWrite;
  }
  return users;
}

Status give_granule(std::size_t* granule, const void* properties, unsigned option) {
  return driver_ask(Needs::Init, [&](Context&) {
    require(properties != nullptr && option <= 1);
    required(granule) = VirtualMemory::kGranule.count();
  });
}

}  // namespace

extern "C" {

// The wish for a place need not be met.
Status cuMemAddressReserve(Address* start, std::size_t size, std::size_t alignment,
                           Address /*wish*/, std::uint64_t flags) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    require(start != nullptr && flags == 0);
    *start = memory.reserve(Bytes{size}, Bytes{alignment});
  });
}

Status cuMemAddressFree(Address start, std::size_t size) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    memory.free_addresses({start, Bytes{size}});
  });
}

Status cuMemGetAllocationGranularity(std::size_t* granule, const BlockProperties* properties,
                                     unsigned option) {
  return give_granule(granule, properties, option);
}

Status cuMemCreate(Address* handle, std::size_t size, const BlockProperties* properties,
                   std::uint64_t flags) {
  return on_mappings([&](Context& cuda, VirtualMemory& memory) {
    require(handle != nullptr && flags == 0 &&
            required(properties).type == PoolProperties::Type::Pinned);
    require_known_types(properties->handle_types);
    *handle =
        memory.create(gpu_at(cuda, properties->location), Bytes{size}, properties->handle_types);
  });
}

Status cuMemRelease(Address handle) {
  return on_mappings([&](Context&, VirtualMemory& memory) { memory.release(handle); });
}

Status cuMemRetainAllocationHandle(Address* handle, Address pointer) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    require(handle != nullptr);
    *handle = memory.retain(pointer);
  });
}

Status cuMemGetAllocationPropertiesFromHandle(BlockProperties* properties, Address handle) {
  return on_mappings([&](Context& cuda, VirtualMemory& memory) {
    const unsigned handle_types = memory.block(handle).handle_types;
    const auto gpu = allocated_on(handle);
    require(gpu.has_value());
    required(properties) = {PoolProperties::Type::Pinned, handle_types,
                            MemoryLocation::of_ordinal(cuda.visible().ordinal_of(*gpu))};
  });
}

Status cuMemMap(Address start, std::size_t size, std::size_t offset, Address handle,
                std::uint64_t flags) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    require(flags == 0);
    memory.map({start, Bytes{size}}, handle, Bytes{offset});
  });
}

Status cuMemUnmap(Address start, std::size_t size) {
  return on_mappings([&](Context&, VirtualMemory& memory) { memory.unmap({start, Bytes{size}}); });
}

Status cuMemSetAccess(Address start, std::size_t size, const PoolAccess* changes,
                      std::size_t count) {
  return on_mappings([&](Context& cuda, VirtualMemory& memory) {
    require(count != 0);
    std::vector<MappedRange> mappings = memory.mappings_in({start, Bytes{size}});
    for (MappedRange& mapping : mappings) {
      mapping.users = users_after(cuda, mapping, list_at(changes, count));
    }
    for (const MappedRange& mapping : mappings) {
      memory.set_users(mapping.range.start, mapping.users);
    }
    cuda.driver().perform(call::Other{});
  });
}

Status cuMemGetAccess(std::uint64_t* rights, const MemoryLocation* user, Address pointer) {
  return on_mappings([&](Context& cuda, VirtualMemory& memory) {
    const bool is_user = memory.mapping_at(pointer).users[index_of(gpu_at(cuda, required(user)))];
    required(rights) = index_of(is_user ? PoolAccess::Rights::ReadWrite : PoolAccess::Rights::None);
  });
}

Status cuMemExportToShareableHandle(int* file, Address handle, unsigned type, std::uint64_t flags) {
  return on_mappings([&](Context& cuda, VirtualMemory&) {
    require(file != nullptr && type == kByFileDescriptor && flags == 0);
    *file = export_block(cuda, handle);
  });
}

Status cuMemImportFromShareableHandle(Address* handle, std::intptr_t file, unsigned type) {
  return on_mappings([&](Context& cuda, VirtualMemory&) {
    require(handle != nullptr && type == kByFileDescriptor);
    *handle = import_block(cuda, static_cast<int>(file));
  });
}

Status cuMulticastGetGranularity(std::size_t* granule, const MulticastProperties* properties,
                                 unsigned option) {
  return give_granule(granule, properties, option);
}

Status cuMulticastCreate(Address* handle, const MulticastProperties* properties) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    require(handle != nullptr && required(properties).flags == 0);
    require_known_types(properties->handle_types);
    *handle = memory.create_multicast(properties->gpus, Bytes{properties->size},
                                      static_cast<unsigned>(properties->handle_types));
  });
}

Status cuMulticastAddDevice(Address multicast, int device) {
  return on_mappings([&](Context& cuda, VirtualMemory& memory) {
    memory.add_to_multicast(multicast, cuda.gpu(device));
  });
}

Status cuMulticastBindMem(Address multicast, std::size_t offset, Address handle,
                          std::size_t offset_in_block, std::size_t size, std::uint64_t flags) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    const Allocation part{handle + Bytes{offset_in_block}, Bytes{size}};
    require(flags == 0 && memory.block(handle).memory.holds(part.start, part.size));
    memory.bind(multicast, Bytes{offset}, part);
  });
}

Status cuMulticastBindAddr(Address multicast, std::size_t offset, Address pointer, std::size_t size,
                           std::uint64_t flags) {
  return on_mappings([&](Context&, VirtualMemory& memory) {
    require(flags == 0 && size != 0);
    for (Bytes done; done < Bytes{size};) {
      const MappedRange& mapping = memory.mapping_at(pointer + done);
      const Bytes run = std::min(Bytes{size} - done, mapping.range.end() - (pointer + done));
      memory.bind(multicast, Bytes{offset} + done,
                  {mapping.target + (pointer + done - mapping.range.start), run});
      done += run;
    }
  });
}

Status cuMulticastUnbind(Address multicast, int device, std::size_t offset, std::size_t size) {
  return on_mappings([&](Context& cuda, VirtualMemory& memory) {
    memory.unbind(multicast, cuda.gpu(device), Bytes{offset}, Bytes{size});
  });
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
