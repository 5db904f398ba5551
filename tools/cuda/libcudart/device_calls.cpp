// Devices, peers, versions and errors.
#include <charconv>

#include "sim/core/text.h"
#include "tools/cuda/core/devices/device_attributes.h"
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {
namespace {

constexpr unsigned kScheduleFlags = 0x07;
constexpr unsigned kMapHostFlag = 0x08;
constexpr unsigned kDeviceFlags = 0x1f | 0x80;

void set_flags(DeviceSettings& settings, unsigned flags) {
  require((flags & ~kDeviceFlags) == 0 && std::popcount(flags & kScheduleFlags) <= 1);
  settings.flags = flags;
}

/// `cudaLimit`, as far as it has rules of its own.
constexpr unsigned kStackLimit = 0;
constexpr unsigned kSyncDepthLimit = 3;
constexpr unsigned kFetchLimit = 5;

std::size_t& limit_of(Context& cuda, unsigned limit) {
  auto& limits = cuda.settings(current_gpu()).limits;
  require(limit < limits.size());
  require(limit != kSyncDepthLimit || cuda.system().device(current_gpu()).architecture < 90,
          Status::UnsupportedLimit);
  return limits.at(limit);
}

void choose_gpu(GpuId gpu) {
  this_thread().gpu = gpu;
  this_thread().has_chosen_gpu = true;
}

/// The domain, bus and device of [DOMAIN:]BUS:DEVICE[.FUNCTION].
std::vector<std::uint64_t> pci_numbers_in(std::string_view address) {
  std::vector<std::uint64_t> numbers;
  for (const std::string_view part : split(address.substr(0, address.find('.')), ':')) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), numbers.emplace_back(), 16);
    require(error == std::errc{} && end == part.end());
  }
  if (numbers.size() == 2) {
    numbers.insert(numbers.begin(), 0);
  }
  require(numbers.size() == 3);
  return numbers;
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
  return Context::ask([&](Context& cuda) { required(count) = cuda.visible().count(); });
}

Status cudaGetDevice(int* device) {
  return Context::ask([&](Context& cuda) {
    required(device) = cuda.visible().ordinal_of(cuda.visible().settle(this_thread()));
  });
}

Status cudaSetDevice(int device) {
  return Context::ask([&](Context& cuda) {
    require(!cuda.settings(cuda.gpu(device)).is_lost, Status::DevicesUnavailable);
    choose_gpu(cuda.gpu(device));
  });
}

// A system's GPUs are all alike, so none matches better than the first.
Status cudaChooseDevice(int* device, const void* properties) {
  return Context::ask([&](Context& cuda) {
    require(properties != nullptr);
    required(device) = cuda.visible().ordinal_of(cuda.gpu(0));
  });
}

Status cudaSetValidDevices(const int* devices, unsigned count) {
  return Context::ask([&](Context& cuda) {
    require(std::cmp_less_equal(count, cuda.visible().count()) &&
            (devices != nullptr || count == 0));
    for (const int device : std::span{devices, count}) {
      static_cast<void>(cuda.gpu(device));
    }
    // A thread that has chosen or used a GPU stays with it.
    if (count != 0 && !this_thread().has_chosen_gpu && !this_thread().number) {
      choose_gpu(cuda.gpu(*devices));
    }
  });
}

Status cudaInitDevice(int device, unsigned device_flags, unsigned has_flags) {
  return Context::call([&](Context& cuda) {
    DeviceSettings& settings = cuda.settings(cuda.gpu(device));
    set_flags(settings, (has_flags & 1) != 0 ? device_flags : settings.flags);
  });
}

Status cudaSetDeviceFlags(unsigned flags) {
  return Context::call([&](Context& cuda) { set_flags(cuda.settings(current_gpu()), flags); });
}

Status cudaGetDeviceFlags(unsigned* flags) {
  return Context::ask([&](Context& cuda) {
    required(flags) = cuda.settings(cuda.visible().settle(this_thread())).flags | kMapHostFlag;
  });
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
    require(text != nullptr && room > 0);
    const std::size_t length = address.copy(text, static_cast<std::size_t>(room) - 1);
    text[length] = '\0';
    require(length == address.size());
  });
}

Status cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return Context::ask([&](Context& cuda) {
    const auto wanted = pci_numbers_in(&required(text));
    int ordinal = 0;
    while (pci_numbers_in(pci_address_of(cuda.gpu(ordinal))) != wanted) {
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
  return Context::call([&](Context& cuda) { required(value) = limit_of(cuda, limit); });
}

Status cudaDeviceSetLimit(unsigned limit, std::size_t value) {
  constexpr std::size_t kLargestStack = (512_KiB).count();
  constexpr std::size_t kLargestFetch = 128;
  return Context::call([&](Context& cuda) {
    std::size_t& setting = limit_of(cuda, limit);
    if (limit == kStackLimit) {
      require(value <= kLargestStack);
      cuda.streams().synchronize(current_gpu());
      setting = round_up<std::size_t>(value, 16);
    } else {
      require(limit != kFetchLimit || value <= kLargestFetch);
      setting = value;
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
}  // namespace weft::cuda::libcudart
