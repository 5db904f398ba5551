// The start, versions, errors and entry points.
#include "tools/cuda/core/calls/entry_points.h"
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

// Programs print and compare these, so they are a part of the interface.
constexpr auto kResultNames = std::to_array<std::pair<Status, const char*>>({
    {Status::Success, "CUDA_SUCCESS"},
    {Status::InvalidValue, "CUDA_ERROR_INVALID_VALUE"},
    {Status::MemoryAllocation, "CUDA_ERROR_OUT_OF_MEMORY"},
    {Status::InitializationError, "CUDA_ERROR_NOT_INITIALIZED"},
    {Status::CudartUnloading, "CUDA_ERROR_DEINITIALIZED"},
    {Status::DevicesUnavailable, "CUDA_ERROR_DEVICE_UNAVAILABLE"},
    {Status::NoDevice, "CUDA_ERROR_NO_DEVICE"},
    {Status::InvalidDevice, "CUDA_ERROR_INVALID_DEVICE"},
    {Status::InvalidImage, "CUDA_ERROR_INVALID_IMAGE"},
    {Status::InvalidContext, "CUDA_ERROR_INVALID_CONTEXT"},
    {Status::NoKernelImageForDevice, "CUDA_ERROR_NO_BINARY_FOR_GPU"},
    {Status::UnsupportedLimit, "CUDA_ERROR_UNSUPPORTED_LIMIT"},
    {Status::PeerAccessUnsupported, "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED"},
    {Status::InvalidPtx, "CUDA_ERROR_INVALID_PTX"},
    {Status::UnsupportedPtxVersion, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"},
    {Status::FileNotFound, "CUDA_ERROR_FILE_NOT_FOUND"},
    {Status::OperatingSystem, "CUDA_ERROR_OPERATING_SYSTEM"},
    {Status::InvalidResourceHandle, "CUDA_ERROR_INVALID_HANDLE"},
    {Status::IllegalState, "CUDA_ERROR_ILLEGAL_STATE"},
    {Status::NotFound, "CUDA_ERROR_NOT_FOUND"},
    {Status::NotReady, "CUDA_ERROR_NOT_READY"},
    {Status::IllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS"},
    {Status::LaunchOutOfResources, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"},
    {Status::LaunchTimeout, "CUDA_ERROR_LAUNCH_TIMEOUT"},
    {Status::PeerAccessAlreadyEnabled, "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED"},
    {Status::PeerAccessNotEnabled, "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED"},
    {Status::ContextIsDestroyed, "CUDA_ERROR_CONTEXT_IS_DESTROYED"},
    {Status::Assert, "CUDA_ERROR_ASSERT"},
    {Status::HostMemoryAlreadyRegistered, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED"},
    {Status::HostMemoryNotRegistered, "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED"},
    {Status::IllegalInstruction, "CUDA_ERROR_ILLEGAL_INSTRUCTION"},
    {Status::MisalignedAddress, "CUDA_ERROR_MISALIGNED_ADDRESS"},
    {Status::LaunchFailure, "CUDA_ERROR_LAUNCH_FAILED"},
    {Status::CooperativeLaunchTooLarge, "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE"},
    {Status::NotPermitted, "CUDA_ERROR_NOT_PERMITTED"},
    {Status::NotSupported, "CUDA_ERROR_NOT_SUPPORTED"},
    {Status::StreamCaptureUnsupported, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"},
    {Status::StreamCaptureInvalidated, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED"},
    {Status::StreamCaptureMerge, "CUDA_ERROR_STREAM_CAPTURE_MERGE"},
    {Status::StreamCaptureUnmatched, "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED"},
    {Status::StreamCaptureUnjoined, "CUDA_ERROR_STREAM_CAPTURE_UNJOINED"},
    {Status::StreamCaptureIsolation, "CUDA_ERROR_STREAM_CAPTURE_ISOLATION"},
    {Status::StreamCaptureImplicit, "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT"},
    {Status::CapturedEvent, "CUDA_ERROR_CAPTURED_EVENT"},
    {Status::StreamCaptureWrongThread, "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD"},
    {Status::GraphExecUpdateFailure, "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE"},
    {Status::InvalidClusterSize, "CUDA_ERROR_INVALID_CLUSTER_SIZE"},
    {Status::Unknown, "CUDA_ERROR_UNKNOWN"},
});

/// Null if the driver has no such status.
const char* name_of_result(Status status) {
  const auto* const known =
      std::ranges::find_if(kResultNames, [&](auto one) { return one.first == status; });
  return known != kResultNames.end() ? known->second : nullptr;
}

Status give_text(const char** place, const char* text) {
  give_if_wanted(place, text);
  return place != nullptr && text != nullptr ? Status::Success : Status::InvalidValue;
}

}  // namespace

extern "C" {

Status cuInit(unsigned flags) {
  if (flags != 0) {
    return Status::InvalidValue;
  }
  return driver_ask(Needs::Nothing,
                    [](Context& cuda) { static_cast<void>(cuda.visible().count()); });
}

Status cuDriverGetVersion(int* version) {
  give_if_wanted(version, kDriverVersion);
  return version != nullptr ? Status::Success : Status::InvalidValue;
}

Status cuGetErrorName(Status status, const char** name) {
  return give_text(name, name_of_result(status));
}
Status cuGetErrorString(Status status, const char** text) {
  return give_text(text, name_of_result(status) != nullptr ? description_of(status) : nullptr);
}

// It starts no machine, so that a program may still fork after it.
Status cuGetProcAddress_v2(const char* name, void** function, int version, std::uint64_t flags,
                           Lookup* lookup) {
  return find_entry_point(name, function, version, flags, lookup);
}

Status cuGetProcAddress(const char* name, void** function, int version, std::uint64_t flags) {
  const Status status = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return status == Status::Success && *function == nullptr ? Status::NotFound : status;
}

WEFT_SAME(cuProfilerStart, cudaProfilerStart, 0, Context)
WEFT_SAME(cuProfilerStop, cudaProfilerStop, 0, Context)

}  // extern "C"

}  // namespace weft::cuda::libcuda
