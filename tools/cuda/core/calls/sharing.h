// Memory and events that processes share.
#pragma once

#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// `cudaIpcMemHandle_t` and `cudaIpcEventHandle_t`, which a program passes on as it likes.
struct IpcHandle {
  enum class Kind : std::uint32_t { Memory = 0x7765'6d01, Event, Block };

  Kind kind;
  pid_t exporter;
  ShareId name;
  std::array<std::byte, 48> unused{};
};

IpcHandle export_memory(Context& cuda, Address pointer);
/// For the current GPU, which gets access to its owner if it is another.
Address open_memory(Context& cuda, const IpcHandle& handle, unsigned flags);
IpcHandle export_event(Context& cuda, const Event* event);
Event& open_event(Context& cuda, const IpcHandle& handle);

/// The only `CUmemAllocationHandleType` that there is here.
constexpr unsigned kByFileDescriptor = 1;

/// Of a block of VirtualMemory. The file is the program's to close.
int export_block(Context& cuda, Address handle);
Address import_block(Context& cuda, int file);

}  // namespace weft::cuda
