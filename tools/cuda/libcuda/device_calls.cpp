// What a program may ask about devices.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {

extern "C" {

WEFT_SAME(cuDeviceGetCount, cudaGetDeviceCount, 1, Init)
WEFT_SAME(cuDeviceGetAttribute, cudaDeviceGetAttribute, 3, Init)
WEFT_SAME(cuDeviceGetPCIBusId, cudaDeviceGetPCIBusId, 3, Init)
WEFT_SAME(cuDeviceGetByPCIBusId, cudaDeviceGetByPCIBusId, 2, Init)
WEFT_SAME(cuDeviceCanAccessPeer, cudaDeviceCanAccessPeer, 3, Init)
WEFT_SAME(cuDeviceGetP2PAttribute, cudaDeviceGetP2PAttribute, 4, Init)

Status cuDeviceGet(int* device, int ordinal) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    required(device) = cuda.visible().ordinal_of(cuda.gpu(ordinal));
  });
}

Status cuDeviceGetName(char* name, int room, int device) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    require(name != nullptr && room > 0);
    const std::string& whole = cuda.system().device(cuda.gpu(device)).name;
    name[whole.copy(name, static_cast<std::size_t>(room) - 1)] = '\0';
  });
}

Status cuDeviceGetUuid_v2(std::byte* uuid, int device) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    std::ranges::copy(uuid_of(cuda.gpu(device)), &required(uuid));
  });
}
WEFT_OLDER(cuDeviceGetUuid, cuDeviceGetUuid_v2, 2)

Status cuDeviceTotalMem_v2(std::size_t* size, int device) {
  return driver_ask(Needs::Init, [&](Context& cuda) {
    required(size) = cuda.system().device(cuda.gpu(device)).memory.count();
  });
}

Status cuDeviceComputeCapability(int* major, int* minor, int device) {
  const Status status = cuDeviceGetAttribute(major, Attribute::ComputeCapabilityMajor, device);
  return status == Status::Success
             ? cuDeviceGetAttribute(minor, Attribute::ComputeCapabilityMinor, device)
             : status;
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
