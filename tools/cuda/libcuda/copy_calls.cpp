// Every form of memcpy.
#include "tools/cuda/libcuda/typed_copy.h"

namespace weft::cuda::libcuda {
namespace {

Status call_copy_bytes(StreamArgument stream, const void* to, const void* from, std::size_t size,
                       Direction direction) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    copy_rows(cuda, stream, rows_at(to), rows_at(from), {Bytes{size}}, direction);
  });
}

Peers peers_of(Context& cuda, GpuContext* to, GpuContext* from) {
  return {cuda.visible().ordinal_of(context_at(to).gpu),
          cuda.visible().ordinal_of(context_at(from).gpu)};
}

Status call_copy_between(StreamArgument stream, Address to, GpuContext* to_context, Address from,
                         GpuContext* from_context, std::size_t size) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    copy_to_peer(cuda, stream, peers_of(cuda, to_context, from_context), to, from, Bytes{size});
  });
}

Status call_copy_typed(StreamArgument stream, const TypedVolumeCopy* copy) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    const auto [to, from, volume, direction] = untyped(cuda, required(copy));
    copy_volume(cuda, stream, to, from, volume, direction);
  });
}

Status call_copy_plane(StreamArgument stream, const TypedPlaneCopy* copy) {
  const TypedVolumeCopy volume = copy != nullptr ? copy->as_volume() : TypedVolumeCopy{};
  return call_copy_typed(stream, &volume);
}

Status call_copy_typed_between(StreamArgument stream, const TypedVolumeCopy* copy) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    const work::Copy plain = untyped(cuda, required(copy));
    copy_volume_to_peer(cuda, stream, peers_of(cuda, copy->to.context, copy->from.context),
                        plain.to, plain.from, plain.volume);
  });
}

ArraySide not_in_array(const void* start) {
  return {.array = std::nullopt, .memory = rows_at(start)};
}

Status call_copy_line(StreamArgument stream, const ArraySide& to, const ArraySide& from,
                      std::size_t size, Direction direction) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    copy_array_bytes(cuda, stream, to, from, Bytes{size}, direction);
  });
}

}  // namespace

/// Defines the blocking and the asynchronous form of a copy of plain bytes.
#define WEFT_BYTE_COPY(blocking, asynchronous, direction)                             \
  Status blocking(void* to, const void* from, std::size_t size) {                     \
    return call_copy_bytes(kBlocking, to, from, size, Direction::direction);          \
  }                                                                                   \
  WEFT_PER_THREAD(blocking, ptds, 3)                                                  \
  Status asynchronous(void* to, const void* from, std::size_t size, Stream* stream) { \
    return call_copy_bytes(stream, to, from, size, Direction::direction);             \
  }                                                                                   \
  WEFT_PER_THREAD(asynchronous, ptsz, 4)

extern "C" {

WEFT_BYTE_COPY(cuMemcpy, cuMemcpyAsync, Default)
WEFT_BYTE_COPY(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, HostToDevice)
WEFT_BYTE_COPY(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, DeviceToHost)
WEFT_BYTE_COPY(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, DeviceToDevice)

Status cuMemcpyPeer(Address to, GpuContext* to_context, Address from, GpuContext* from_context,
                    std::size_t size) {
  return call_copy_between(kBlocking, to, to_context, from, from_context, size);
}
WEFT_PER_THREAD(cuMemcpyPeer, ptds, 5)
Status cuMemcpyPeerAsync(Address to, GpuContext* to_context, Address from, GpuContext* from_context,
                         std::size_t size, Stream* stream) {
  return call_copy_between(stream, to, to_context, from, from_context, size);
}
WEFT_PER_THREAD(cuMemcpyPeerAsync, ptsz, 6)

Status cuMemcpy2D_v2(const TypedPlaneCopy* copy) { return call_copy_plane(kBlocking, copy); }
WEFT_PER_THREAD(cuMemcpy2D_v2, ptds, 1)
Status cuMemcpy2DUnaligned_v2(const TypedPlaneCopy* copy) { return cuMemcpy2D_v2(copy); }
WEFT_PER_THREAD(cuMemcpy2DUnaligned_v2, ptds, 1)
Status cuMemcpy2DAsync_v2(const TypedPlaneCopy* copy, Stream* stream) {
  return call_copy_plane(stream, copy);
}
WEFT_PER_THREAD(cuMemcpy2DAsync_v2, ptsz, 2)

Status cuMemcpy3D_v2(const TypedVolumeCopy* copy) { return call_copy_typed(kBlocking, copy); }
WEFT_PER_THREAD(cuMemcpy3D_v2, ptds, 1)
Status cuMemcpy3DAsync_v2(const TypedVolumeCopy* copy, Stream* stream) {
  return call_copy_typed(stream, copy);
}
WEFT_PER_THREAD(cuMemcpy3DAsync_v2, ptsz, 2)
Status cuMemcpy3DPeer(const TypedVolumeCopy* copy) {
  return call_copy_typed_between(kBlocking, copy);
}
WEFT_PER_THREAD(cuMemcpy3DPeer, ptds, 1)
Status cuMemcpy3DPeerAsync(const TypedVolumeCopy* copy, Stream* stream) {
  return call_copy_typed_between(stream, copy);
}
WEFT_PER_THREAD(cuMemcpy3DPeerAsync, ptsz, 2)

Status cuMemcpyHtoA_v2(Array* to, std::size_t offset, const void* from, std::size_t size) {
  return call_copy_line(kBlocking, {to, offset}, not_in_array(from), size, Direction::HostToDevice);
}
WEFT_PER_THREAD(cuMemcpyHtoA_v2, ptds, 4)
Status cuMemcpyHtoAAsync_v2(Array* to, std::size_t offset, const void* from, std::size_t size,
                            Stream* stream) {
  return call_copy_line(stream, {to, offset}, not_in_array(from), size, Direction::HostToDevice);
}
WEFT_PER_THREAD(cuMemcpyHtoAAsync_v2, ptsz, 5)
Status cuMemcpyAtoH_v2(void* to, Array* from, std::size_t offset, std::size_t size) {
  return call_copy_line(kBlocking, not_in_array(to), {from, offset}, size, Direction::DeviceToHost);
}
WEFT_PER_THREAD(cuMemcpyAtoH_v2, ptds, 4)
Status cuMemcpyAtoHAsync_v2(void* to, Array* from, std::size_t offset, std::size_t size,
                            Stream* stream) {
  return call_copy_line(stream, not_in_array(to), {from, offset}, size, Direction::DeviceToHost);
}
WEFT_PER_THREAD(cuMemcpyAtoHAsync_v2, ptsz, 5)
Status cuMemcpyDtoA_v2(Array* to, std::size_t offset, const void* from, std::size_t size) {
  return call_copy_line(kBlocking, {to, offset}, not_in_array(from), size,
                        Direction::DeviceToDevice);
}
WEFT_PER_THREAD(cuMemcpyDtoA_v2, ptds, 4)
Status cuMemcpyAtoD_v2(void* to, Array* from, std::size_t offset, std::size_t size) {
  return call_copy_line(kBlocking, not_in_array(to), {from, offset}, size,
                        Direction::DeviceToDevice);
}
WEFT_PER_THREAD(cuMemcpyAtoD_v2, ptds, 4)
Status cuMemcpyAtoA_v2(Array* to, std::size_t to_offset, Array* from, std::size_t from_offset,
                       std::size_t size) {
  return call_copy_line(kBlocking, {to, to_offset}, {from, from_offset}, size,
                        Direction::DeviceToDevice);
}
WEFT_PER_THREAD(cuMemcpyAtoA_v2, ptds, 5)

}  // extern "C"

}  // namespace weft::cuda::libcuda
