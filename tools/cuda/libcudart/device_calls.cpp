// Devices, peers, versions and errors.
#include "tools/cuda/core/calls/devices.h"
#include "tools/cuda/core/calls/ordering.h"
#include "tools/cuda/core/calls/peers.h"
#include "tools/cuda/libcudart/common_calls.h"
#include "tools/cuda/libcudart/device_properties.h"

namespace weft::cuda::libcudart {

extern "C" {

Status cudaGetLastError() { return std::exchange(this_thread().last_error, Status::Success); }

Status cudaPeekAtLastError() { return this_thread().last_error; }

const char* cudaGetErrorName(Status status) { return name_of(status); }

const char* cudaGetErrorString(Status status) { return description_of(status); }

Status cudaDriverGetVersion(int* version) {
  return Context::ask([&](Context&) { required(version) = kDriverVersion; });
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
  return Context::ask([&](Context& cuda) { choose_gpu(cuda, device); });
}

Status cudaChooseDevice(int* device, const void* properties) {
  return Context::ask([&](Context& cuda) {
    require(properties != nullptr);
    required(device) = best_match(cuda);
  });
}

Status cudaSetValidDevices(const int* devices, unsigned count) {
  return Context::ask([&](Context& cuda) { prefer_gpus(cuda, devices, count); });
}

Status cudaInitDevice(int device, unsigned device_flags, unsigned has_flags) {
  return Context::call([&](Context& cuda) {
    const GpuId gpu = cuda.gpu(device);
    if ((has_flags & 1) != 0) {
      set_flags(cuda, gpu, device_flags);
    }
  });
}

Status cudaSetDeviceFlags(unsigned flags) {
  return Context::call([&](Context& cuda) { set_flags(cuda, current_gpu(), flags); });
}

Status cudaGetDeviceFlags(unsigned* flags) {
  return Context::ask([&](Context& cuda) {
    required(flags) = flags_of(cuda, cuda.visible().settle(this_thread()));
  });
}

Status cudaGetDeviceProperties(void* properties, int device) {
  return Context::ask([&](Context& cuda) {
    require(properties != nullptr);
    write_properties(cuda.system(), cuda.gpu(device), properties);
  });
}

Status cudaDeviceGetAttribute(int* value, Attribute attribute, int device) {
  return Context::ask(
      [&](Context& cuda) { required(value) = attribute_of(cuda, cuda.gpu(device), attribute); });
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
  return Context::ask([&](Context& cuda) { required(device) = ordinal_at(cuda, &required(text)); });
}

Status cudaDeviceSynchronize() {
  return Context::call([&](Context& cuda) { synchronize_gpu(cuda, current_gpu()); });
}

Status cudaDeviceReset() { return Context::reset_gpu(); }

Status cudaDeviceGetLimit(std::size_t* value, Limit limit) {
  return Context::call(
      [&](Context& cuda) { required(value) = limit_of(cuda, current_gpu(), limit); });
}

Status cudaDeviceSetLimit(Limit limit, std::size_t value) {
  return Context::call([&](Context& cuda) { set_limit(cuda, current_gpu(), limit, value); });
}

Status cudaDeviceGetCacheConfig(CachePreference* preference) {
  return Context::call(
      [&](Context& cuda) { required(preference) = cuda.settings(current_gpu()).cache_preference; });
}

Status cudaDeviceSetCacheConfig(CachePreference preference) {
  return Context::call(
      [&](Context& cuda) { set_cache_preference(cuda, current_gpu(), preference); });
}

Status cudaDeviceGetSharedMemConfig(int* bank_size) {
  return Context::call([&](Context&) { required(bank_size) = kBankSize; });
}

Status cudaDeviceSetSharedMemConfig(int /*bank_size*/) {
  return accept_hint("cudaDeviceSetSharedMemConfig");
}

Status cudaCtxResetPersistingL2Cache() { return accept_hint("cudaCtxResetPersistingL2Cache"); }

Status cudaProfilerStart() {
  return Context::call([](Context& cuda) { cuda.driver().open_range(RangeId::Profiler); });
}

Status cudaProfilerStop() {
  return Context::call([](Context& cuda) { cuda.driver().close_range(RangeId::Profiler); });
}

Status cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return Context::ask([&](Context& cuda) {
    required(can) = static_cast<int>(can_access_peer(cuda, cuda.gpu(device), cuda.gpu(peer)));
  });
}

Status cudaDeviceGetP2PAttribute(int* value, PeerAttribute attribute, int device, int peer) {
  return Context::ask(
      [&](Context& cuda) { required(value) = peer_attribute(cuda, device, peer, attribute); });
}

Status cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return Context::call(
      [&](Context& cuda) { enable_peer_access(cuda, current_gpu(), cuda.gpu(peer), flags); });
}

Status cudaDeviceDisablePeerAccess(int peer) {
  return Context::call(
      [&](Context& cuda) { disable_peer_access(cuda, current_gpu(), cuda.gpu(peer)); });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
