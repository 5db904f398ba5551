// What leads from the runtime to the driver API.
#include "tools/cuda/core/calls/entry_points.h"
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {

extern "C" {

Status cudaGetDriverEntryPointByVersion(const char* name, void** function, int version,
                                        std::uint64_t flags, Lookup* lookup) {
  // Not within the call: a thread that holds the loader's lock may be waiting for its turn.
  const Status status = find_entry_point(name, function, version, flags, lookup);
  return Context::ask([&](Context&) { require(status == Status::Success, status); });
}
WEFT_PER_THREAD(cudaGetDriverEntryPointByVersion, ptsz, 5)

// This library serves programs of every minor version. Their headers all name a call as the first
// did, unless it came later.
Status cudaGetDriverEntryPoint(const char* name, void** function, std::uint64_t flags,
                               Lookup* lookup) {
  const int first = static_cast<int>(cuda_version()) * 1000;
  const Status status = cudaGetDriverEntryPointByVersion(name, function, first, flags, lookup);
  return status == Status::Success && *function == nullptr && cuda_version() == 12
             ? cudaGetDriverEntryPointByVersion(name, function, 12'090, flags, lookup)
             : status;
}
WEFT_PER_THREAD(cudaGetDriverEntryPoint, ptsz, 4)

Status cudaGetFuncBySymbol(const void** function, const void* kernel) {
  return Context::call([&](Context&) {
    require(function != nullptr);
    require(Registry::of_process().kernel(kernel).has_value(), Status::InvalidDeviceFunction);
    *function = kernel;
  });
}

}  // extern "C"

}  // namespace weft::cuda::libcudart
