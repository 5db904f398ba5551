// Devices, peers, versions and errors.
#include <cstring>

#include "sim/core/text.h"
#include "tools/cudart/calls/entry.h"
#include "tools/cudart/core/device_attributes.h"

namespace weft::cudart {
namespace {

constexpr unsigned kScheduleFlags = 0x07;
constexpr unsigned kMapHostFlag = 0x08;
constexpr unsigned kDeviceFlags = 0x1f | 0x80;

void set_flags(DeviceSettings& settings, unsigned flags) {
  require((flags & ~kDeviceFlags) == 0 && std::popcount(flags & kScheduleFlags) <= 1);
  settings.flags = flags;
}

}  // namespace

extern "C" {

Status cudaGetLastError() { return std::exchange(this_thread().last_error, Status::Success); }

Status cudaPeekAtLastError() { return this_thread().last_error; }

const char* cudaGetErrorName(Status status) { return name_of(status); }

const char* cudaGetErrorString(Status status) { return description_of(status); }

Status cudaDriverGetVersion(int* version) {
  return Context::ask([&](Context&) { required(version) = 13'000; });
}

Status cudaGetDeviceCount(int* count) {
  return Context::ask(
      [&](Context& cuda) { required(count) = static_cast<int>(cuda.system().gpu_count()); });
}

Status cudaGetDevice(int* device) {
  return Context::ask([&](Context&) { required(device) = static_cast<int>(current_gpu()); });
}

Status cudaSetDevice(int device) {
  return Context::ask([&](Context& cuda) {
    require(!cuda.settings(cuda.gpu(device)).is_lost, Status::DevicesUnavailable);
    this_thread().gpu = cuda.gpu(device);
  });
}

Status cudaInitDevice(int device, unsigned device_flags, unsigned has_flags) {
  return Context::call([&](Context& cuda) {
    DeviceSettings& settings = cuda.settings(cuda.gpu(device));
    require(has_flags <= 1);
    set_flags(settings, has_flags != 0 ? device_flags : settings.flags);
  });
}

Status cudaSetDeviceFlags(unsigned flags) {
  return Context::call([&](Context& cuda) { set_flags(cuda.settings(current_gpu()), flags); });
}

Status cudaGetDeviceFlags(unsigned* flags) {
  return Context::ask(
      [&](Context& cuda) { required(flags) = cuda.settings(current_gpu()).flags | kMapHostFlag; });
}

Status cudaGetDeviceProperties(void* properties, int device) {
  return Context::ask([&](Context& cuda) {
    require(properties != nullptr);
    write_properties(cuda.system(), cuda.gpu(device), properties);
  });
}

Status cudaDeviceGetAttribute(int* value, Attribute attribute, int device) {
  return Context::ask([&](Context& cuda) {
    const GpuId gpu = cuda.gpu(device);
    require(attribute >= Attribute::MaxThreadsPerBlock && attribute < Attribute::End);
    required(value) = static_cast<int>(attribute_of(cuda.system(), gpu, attribute));
  });
}

Status cudaDeviceGetPCIBusId(char* text, int room, int device) {
  return Context::ask([&](Context& cuda) {
    const std::string address = pci_address_of(cuda.gpu(device));
    require(text != nullptr && std::ssize(address) < room);
    std::memcpy(text, address.c_str(), address.size() + 1);
  });
}

Status cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return Context::ask([&](Context& cuda) {
    const std::string wanted = lower_case(&required(text));
    int ordinal = 0;
    while (lower_case(pci_address_of(cuda.gpu(ordinal))) != wanted) {
      ++ordinal;
    }
    required(device) = ordinal;
  });
}

Status cudaDeviceSynchronize() {
  return Context::call([](Context& cuda) {
    cuda.streams().synchronize(current_gpu());
    cuda.flush_printing();
  });
}

Status cudaDeviceReset() { return Context::reset_gpu(); }

Status cudaDeviceGetLimit(std::size_t* value, unsigned limit) {
  return Context::call([&](Context& cuda) {
    const auto& limits = cuda.settings(current_gpu()).limits;
    require(limit < limits.size());
    required(value) = limits.at(limit);
  });
}

Status cudaDeviceSetLimit(unsigned limit, std::size_t value) {
  constexpr std::size_t kLargestStack = (512_KiB).count();
  return Context::call([&](Context& cuda) {
    auto& limits = cuda.settings(current_gpu()).limits;
    require(limit < limits.size() && (limit != 0 || value <= kLargestStack));
    limits.at(limit) = limit == 0 ? round_up<std::size_t>(value, 16) : value;
    if (limit != 0) {
      cuda.reporter().note_hint("cudaDeviceSetLimit");
    }
  });
}

Status cudaDeviceGetCacheConfig(int* preference) {
  return Context::call(
      [&](Context& cuda) { required(preference) = cuda.settings(current_gpu()).cache_preference; });
}

Status cudaDeviceSetCacheConfig(int preference) {
  return Context::call([&](Context& cuda) {
    require(preference >= 0 && preference <= 3);
    cuda.settings(current_gpu()).cache_preference = preference;
    cuda.reporter().note_hint("cudaDeviceSetCacheConfig");
  });
}

Status cudaDeviceGetSharedMemConfig(int* bank_size) {
  constexpr int kFourBytes = 1;
  return Context::call([&](Context&) { required(bank_size) = kFourBytes; });
}

Status cudaDeviceSetSharedMemConfig(int /*bank_size*/) {
  return accept_hint("cudaDeviceSetSharedMemConfig");
}

Status cudaProfilerStart() { return accept_hint("cudaProfilerStart"); }

Status cudaProfilerStop() { return accept_hint("cudaProfilerStop"); }

Status cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return Context::ask([&](Context& cuda) {
    const PeerAccess access = cuda.system().peer_access(cuda.gpu(device), cuda.gpu(peer));
    required(can) = static_cast<int>(device != peer && access != PeerAccess::None);
  });
}

Status cudaDeviceGetP2PAttribute(int* value, unsigned attribute, int device, int peer) {
  return Context::ask([&](Context& cuda) {
    require(device != peer, Status::InvalidDevice);
    const PeerAccess access = cuda.system().peer_access(cuda.gpu(device), cuda.gpu(peer));
    // From 1 on: the link's rank, access, atomics, arrays, and only some atomics.
    const std::array answers{false, access != PeerAccess::None, access == PeerAccess::Nvlink, false,
                             false};
    require(attribute - 1 < answers.size());
    required(value) = static_cast<int>(answers.at(attribute - 1));
  });
}

Status cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return Context::call([&](Context& cuda) {
    const GpuId other = cuda.gpu(peer);
    require(flags == 0);
    require(other != current_gpu() &&
                cuda.system().peer_access(current_gpu(), other) != PeerAccess::None,
            Status::PeerAccessUnsupported);
    require(!cuda.driver().memory().is_peer_enabled(current_gpu(), other),
            Status::PeerAccessAlreadyEnabled);
    cuda.driver().enable_peer(current_gpu(), other, true);
  });
}

Status cudaDeviceDisablePeerAccess(int peer) {
  return Context::call([&](Context& cuda) {
    const GpuId other = cuda.gpu(peer);
    require(other != current_gpu() && cuda.driver().memory().is_peer_enabled(current_gpu(), other),
            Status::PeerAccessNotEnabled);
    cuda.streams().synchronize(current_gpu());
    cuda.driver().enable_peer(current_gpu(), other, false);
  });
}

}  // extern "C"
}  // namespace weft::cudart
