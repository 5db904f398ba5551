#include "tools/cuda/core/calls/sharing.h"

#include "tools/cuda/core/calls/peers.h"

namespace weft::cuda {

IpcHandle export_memory(Context& cuda, Address pointer) {
  const auto record = cuda.allocations().find(pointer);
  require(record && record->can_be_shared());
  return {IpcHandle::Kind::Memory, ::getpid(), cuda.driver().offer(record->memory.allocation)};
}

Address open_memory(Context& cuda, const IpcHandle& handle, unsigned flags) {
  constexpr unsigned kEnablesPeerAccess = 1;
  require(flags == kEnablesPeerAccess && handle.kind == IpcHandle::Kind::Memory);
  require(handle.exporter != ::getpid(), Status::InvalidContext);
  const auto memory = cuda.driver().open_offer(handle.name);
  require(memory.has_value(), Status::InvalidResourceHandle);
  const GpuId user = this_thread().gpu;
  const GpuId owner = allocated_on(memory->start).value_or(user);
  if (user != owner && !can_access_peer(cuda, user, owner)) {
    cuda.driver().release({*memory, MemoryKind::Device});
    throw CallFailure(Status::PeerAccessUnsupported);
  }
  cuda.driver().enable_peer(user, owner, true);
  cuda.allocations().open(*memory);
  cuda.driver().perform(call::Other{});
  return memory->start;
}

IpcHandle export_event(Context& cuda, const Event* event) {
  const auto name = cuda.events().resolve(event).shared_as;
  require(name.has_value(), Status::InvalidResourceHandle);
  return {IpcHandle::Kind::Event, ::getpid(), *name};
}

Event& open_event(Context& cuda, const IpcHandle& handle) {
  require(handle.kind == IpcHandle::Kind::Event && cuda.driver().has_event(handle.name));
  require(handle.exporter != ::getpid(), Status::InvalidContext);
  Event& event = cuda.events().create(this_thread().gpu, Events::kDisableTiming);
  event.shared_as = handle.name;
  return event;
}

int export_block(Context& cuda, Address handle) {
  const VirtualMemory::Block& block = cuda.virtual_memory().block(handle);
  require((block.handle_types & kByFileDescriptor) != 0);
  const IpcHandle contents{IpcHandle::Kind::Block, ::getpid(), cuda.driver().offer(block.memory)};
  Descriptor file = memory_file(Bytes{sizeof(contents)});
  require(::pwrite(file.number(), &contents, sizeof(contents), 0) > 0, Status::OperatingSystem);
  return file.release();
}

Address import_block(Context& cuda, int file) {
  IpcHandle contents{};
  require(::pread(file, &contents, sizeof(contents), 0) > 0 &&
          contents.kind == IpcHandle::Kind::Block);
  const auto memory = cuda.driver().open_offer(contents.name);
  require(memory.has_value());
  return cuda.virtual_memory().add_handle(*memory, kByFileDescriptor);
}

}  // namespace weft::cuda
