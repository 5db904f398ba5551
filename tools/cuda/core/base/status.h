// CUDA's error codes. The names and numbers are those of its runtime API.
#pragma once

#include <stdexcept>
#include <string>

namespace weft::cuda {

enum class Status : int {
  Success = 0,
  InvalidValue = 1,
  MemoryAllocation = 2,
  InitializationError = 3,
  CudartUnloading = 4,
  InvalidConfiguration = 9,
  InvalidPitchValue = 12,
  InvalidSymbol = 13,
  InvalidDevicePointer = 17,
  InvalidChannelDescriptor = 20,
  InvalidMemcpyDirection = 21,
  InvalidFilterSetting = 26,
  InvalidNormSetting = 27,
  InsufficientDriver = 35,
  DevicesUnavailable = 46,
  MissingConfiguration = 52,
  InvalidDeviceFunction = 98,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidImage = 200,
  InvalidContext = 201,
  NoKernelImageForDevice = 209,
  UnsupportedLimit = 215,
  PeerAccessUnsupported = 217,
  InvalidPtx = 218,
  UnsupportedPtxVersion = 222,
  FileNotFound = 301,
  OperatingSystem = 304,
  InvalidResourceHandle = 400,
  IllegalState = 401,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  LaunchTimeout = 702,
  PeerAccessAlreadyEnabled = 704,
  PeerAccessNotEnabled = 705,
  ContextIsDestroyed = 709,
  Assert = 710,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
  IllegalInstruction = 715,
  MisalignedAddress = 716,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  NotPermitted = 800,
  NotSupported = 801,
  StreamCaptureUnsupported = 900,
  StreamCaptureInvalidated = 901,
  StreamCaptureMerge = 902,
  StreamCaptureUnmatched = 903,
  StreamCaptureUnjoined = 904,
  StreamCaptureIsolation = 905,
  StreamCaptureImplicit = 906,
  CapturedEvent = 907,
  StreamCaptureWrongThread = 908,
  GraphExecUpdateFailure = 910,
  InvalidClusterSize = 912,
  Unknown = 999,
};

/// As `cudaGetErrorName` and `cudaGetErrorString` give them.
const char* name_of(Status status);
const char* description_of(Status status);

/// Ends a call, which returns the status.
class CallFailure : public std::runtime_error {
 public:
  explicit CallFailure(Status status) : CallFailure(status, description_of(status)) {}
  /// The program gets only the status. The cause is for its user.
  CallFailure(Status status, const std::string& cause) : runtime_error(cause), status_(status) {}

  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

inline void require(bool holds, Status otherwise = Status::InvalidValue) {
  if (!holds) {
    throw CallFailure(otherwise);
  }
}

/// What a call's pointer argument refers to.
template <class T>
T& required(T* argument) {
  require(argument != nullptr);
  return *argument;
}

}  // namespace weft::cuda
