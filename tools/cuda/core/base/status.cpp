#include "tools/cuda/core/base/status.h"

#include <array>

namespace weft::cuda {
namespace {

struct StatusText {
  Status status;
  const char* name;
  const char* description;
};

// Programs print and compare these, so they are a part of the interface.
constexpr auto kStatusTexts = std::to_array<StatusText>({
    {Status::Success, "cudaSuccess", "no error"},
    {Status::InvalidValue, "cudaErrorInvalidValue", "invalid argument"},
    {Status::MemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
    {Status::InitializationError, "cudaErrorInitializationError", "initialization error"},
    {Status::CudartUnloading, "cudaErrorCudartUnloading", "driver shutting down"},
    {Status::InvalidConfiguration, "cudaErrorInvalidConfiguration",
     "invalid configuration argument"},
    {Status::InvalidPitchValue, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
    {Status::InvalidSymbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
    {Status::InvalidDevicePointer, "cudaErrorInvalidDevicePointer", "invalid device pointer"},
    {Status::InvalidChannelDescriptor, "cudaErrorInvalidChannelDescriptor",
     "invalid channel descriptor"},
    {Status::InvalidMemcpyDirection, "cudaErrorInvalidMemcpyDirection",
     "invalid copy direction for memcpy"},
    {Status::InvalidFilterSetting, "cudaErrorInvalidFilterSetting",
     "linear filtering not supported for non-float type"},
    {Status::InvalidNormSetting, "cudaErrorInvalidNormSetting",
     "read as normalized float not supported for data type"},
    {Status::InsufficientDriver, "cudaErrorInsufficientDriver",
     "CUDA driver version is insufficient for CUDA runtime version"},
    {Status::DevicesUnavailable, "cudaErrorDevicesUnavailable",
     "CUDA-capable device(s) is/are busy or unavailable"},
    {Status::MissingConfiguration, "cudaErrorMissingConfiguration",
     "__global__ function call is not configured"},
    {Status::InvalidDeviceFunction, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    {Status::NoDevice, "cudaErrorNoDevice", "no CUDA-capable device is detected"},
    {Status::InvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
    {Status::InvalidImage, "cudaErrorInvalidKernelImage", "device kernel image is invalid"},
    {Status::InvalidContext, "cudaErrorDeviceUninitialized", "invalid device context"},
    {Status::NoKernelImageForDevice, "cudaErrorNoKernelImageForDevice",
     "no kernel image is available for execution on the device"},
    {Status::UnsupportedLimit, "cudaErrorUnsupportedLimit",
     "limit is not supported on this architecture"},
    {Status::PeerAccessUnsupported, "cudaErrorPeerAccessUnsupported",
     "peer access is not supported between these two devices"},
    {Status::InvalidPtx, "cudaErrorInvalidPtx", "a PTX JIT compilation failed"},
    {Status::UnsupportedPtxVersion, "cudaErrorUnsupportedPtxVersion",
     "the provided PTX was compiled with an unsupported toolchain."},
    {Status::FileNotFound, "cudaErrorFileNotFound", "file not found"},
    {Status::OperatingSystem, "cudaErrorOperatingSystem",
     "OS call failed or operation not supported on this OS"},
    {Status::InvalidResourceHandle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
    {Status::IllegalState, "cudaErrorIllegalState",
     "the operation cannot be performed in the present state"},
    {Status::NotFound, "cudaErrorSymbolNotFound", "named symbol not found"},
    {Status::NotReady, "cudaErrorNotReady", "device not ready"},
    {Status::IllegalAddress, "cudaErrorIllegalAddress", "an illegal memory access was encountered"},
    {Status::LaunchOutOfResources, "cudaErrorLaunchOutOfResources",
     "too many resources requested for launch"},
    {Status::LaunchTimeout, "cudaErrorLaunchTimeout", "the launch timed out and was terminated"},
    {Status::PeerAccessAlreadyEnabled, "cudaErrorPeerAccessAlreadyEnabled",
     "peer access is already enabled"},
    {Status::PeerAccessNotEnabled, "cudaErrorPeerAccessNotEnabled",
     "peer access has not been enabled"},
    {Status::ContextIsDestroyed, "cudaErrorContextIsDestroyed", "context is destroyed"},
    {Status::Assert, "cudaErrorAssert", "device-side assert triggered"},
    {Status::HostMemoryAlreadyRegistered, "cudaErrorHostMemoryAlreadyRegistered",
     "part or all of the requested memory range is already mapped"},
    {Status::HostMemoryNotRegistered, "cudaErrorHostMemoryNotRegistered",
     "pointer does not correspond to a registered memory region"},
    {Status::IllegalInstruction, "cudaErrorIllegalInstruction",
     "an illegal instruction was encountered"},
    {Status::MisalignedAddress, "cudaErrorMisalignedAddress", "misaligned address"},
    {Status::LaunchFailure, "cudaErrorLaunchFailure", "unspecified launch failure"},
    {Status::CooperativeLaunchTooLarge, "cudaErrorCooperativeLaunchTooLarge",
     "too many blocks in cooperative launch"},
    {Status::NotPermitted, "cudaErrorNotPermitted", "operation not permitted"},
    {Status::NotSupported, "cudaErrorNotSupported", "operation not supported"},
    {Status::StreamCaptureUnsupported, "cudaErrorStreamCaptureUnsupported",
     "operation not permitted when stream is capturing"},
    {Status::StreamCaptureInvalidated, "cudaErrorStreamCaptureInvalidated",
     "operation failed due to a previous error during capture"},
    {Status::StreamCaptureMerge, "cudaErrorStreamCaptureMerge",
     "operation would result in a merge of separate capture sequences"},
    {Status::StreamCaptureUnmatched, "cudaErrorStreamCaptureUnmatched",
     "capture was not ended in the same stream as it began"},
    {Status::StreamCaptureUnjoined, "cudaErrorStreamCaptureUnjoined",
     "capturing stream has unjoined work"},
    {Status::StreamCaptureIsolation, "cudaErrorStreamCaptureIsolation",
     "dependency created on uncaptured work in another stream"},
    {Status::StreamCaptureImplicit, "cudaErrorStreamCaptureImplicit",
     "operation would make the legacy stream depend on a capturing blocking stream"},
    {Status::CapturedEvent, "cudaErrorCapturedEvent",
     "operation not permitted on an event last recorded in a capturing stream"},
    {Status::StreamCaptureWrongThread, "cudaErrorStreamCaptureWrongThread",
     "attempt to terminate a thread-local capture sequence from another thread"},
    {Status::GraphExecUpdateFailure, "cudaErrorGraphExecUpdateFailure",
     "the graph update was not performed because it included changes which violated constraints "
     "specific to instantiated graph update"},
    {Status::InvalidClusterSize, "cudaErrorInvalidClusterSize",
     "a kernel launch error has occurred due to cluster misconfiguration"},
    {Status::Unknown, "cudaErrorUnknown", "unknown error"},
});

StatusText texts_of(Status status) {
  for (const StatusText& text : kStatusTexts) {
    if (text.status == status) {
      return text;
    }
  }
  return {status, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* name_of(Status status) { return texts_of(status).name; }

const char* description_of(Status status) { return texts_of(status).description; }

}  // namespace weft::cuda
