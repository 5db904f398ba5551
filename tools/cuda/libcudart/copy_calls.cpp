// Every form of memcpy and memset.
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {
namespace {

/// The stream of an asynchronous call. A blocking one has none.
using StreamArgument = std::optional<Stream*>;
constexpr std::nullopt_t kBlocking = std::nullopt;

/// One side of `cudaMemcpy3DParms`.
struct Corner {
  void* array;
  Volume position;
  PitchedPointer memory;

  [[nodiscard]] Rows slice(std::size_t index) const {
    const std::size_t row = (position.depth + index) * memory.height + position.height;
    return {Address::of(memory.start) + Bytes{row * memory.pitch + position.width},
            Bytes{memory.pitch}};
  }
};

struct VolumeCopy {
  Corner from;
  Corner to;
  Volume volume;
  Direction direction;
};

struct PeerVolumeCopy {
  Corner from;
  int from_device;
  Corner to;
  int to_device;
  Volume volume;
};

Rows rows_at(const void* start, std::size_t pitch = 0) {
  return {Address::of(start), Bytes{pitch}};
}

void copy_in(Context& cuda, StreamArgument stream, Rows to, Rows from, Extent extent,
             Direction direction) {
  if (stream) {
    cuda.copies().start_copy(cuda.streams().resolve(*stream), to, from, extent, direction);
  } else {
    cuda.copies().copy(cuda.streams().resolve(nullptr), to, from, extent, direction);
    cuda.flush_printing();
  }
}

Status copy_rows(StreamArgument stream, Rows to, Rows from, Extent extent, Direction direction) {
  return Context::call([&](Context& cuda) { copy_in(cuda, stream, to, from, extent, direction); });
}

/// A blocking copy between two GPUs is serialised with all work on them and on the current one.
void copy_between(Context& cuda, StreamArgument stream, int to_device, int from_device,
                  const std::function<void()>& copy) {
  const std::set<GpuId> gpus{current_gpu(), cuda.gpu(to_device), cuda.gpu(from_device)};
  if (stream || gpus.size() == 1) {
    copy();
  } else {
    cuda.streams().serialise(cuda.streams().resolve(nullptr), gpus, copy);
  }
}

Status copy_peer(StreamArgument stream, void* to, int to_device, const void* from, int from_device,
                 std::size_t size) {
  return Context::call([&](Context& cuda) {
    if (size != 0) {
      copy_between(cuda, stream, to_device, from_device, [&] {
        copy_in(cuda, stream, rows_at(to), rows_at(from), {Bytes{size}}, Direction::DeviceToDevice);
      });
    }
  });
}

/// `usual` is the direction between the host and the symbol.
Status copy_symbol(StreamArgument stream, const void* symbol, std::size_t offset, const void* other,
                   std::size_t size, Direction direction, Direction usual) {
  return Context::call([&](Context& cuda) {
    if (size == 0) {
      return;
    }
    const Allocation variable = cuda.modules().variable(symbol, current_gpu());
    const Rows part{variable.start + Bytes{offset}};
    require(variable.holds(part.start, Bytes{size}));
    require(direction == usual || direction >= Direction::DeviceToDevice,
            Status::InvalidMemcpyDirection);
    const bool writes = usual == Direction::HostToDevice;
    copy_in(cuda, stream, writes ? part : rows_at(other), writes ? rows_at(other) : part,
            {Bytes{size}}, direction);
  });
}

bool is_empty(Volume volume) {
  return volume.width == 0 || volume.height == 0 || volume.depth == 0;
}

Extent slice_of(Volume volume) { return {Bytes{volume.width}, volume.height}; }

/// Before the first slice moves, so that a call that fails changes nothing.
void check_corner(Context& cuda, const Corner& corner, Volume volume) {
  if (corner.array != nullptr) {
    cuda.unsupported("a copy to or from a CUDA array");
  }
  const auto& [start, pitch, width, height] = corner.memory;
  require(volume.depth == 1 || volume.height <= height, Status::InvalidPitchValue);
  cuda.copies().check(corner.slice(volume.depth - 1), slice_of(volume));
  require(pitch == 0 || corner.position.width + volume.width <= pitch);
  require(height == 0 || corner.position.height + volume.height <= height);
}

void copy_slices(Context& cuda, StreamArgument stream, const VolumeCopy& copy) {
  if (is_empty(copy.volume)) {
    return;
  }
  check_corner(cuda, copy.from, copy.volume);
  check_corner(cuda, copy.to, copy.volume);
  for (std::size_t slice = 0; slice < copy.volume.depth; ++slice) {
    copy_in(cuda, stream, copy.to.slice(slice), copy.from.slice(slice), slice_of(copy.volume),
            copy.direction);
  }
}

Status copy_volume(StreamArgument stream, const VolumeCopy* copy) {
  return Context::call([&](Context& cuda) { copy_slices(cuda, stream, required(copy)); });
}

Status copy_peer_volume(StreamArgument stream, const PeerVolumeCopy* copy) {
  return Context::call([&](Context& cuda) {
    require(copy != nullptr);
    copy_between(cuda, stream, copy->to_device, copy->from_device, [&] {
      copy_slices(cuda, stream, {copy->from, copy->to, copy->volume, Direction::Default});
    });
  });
}

Status fill_volume(StreamArgument stream, PitchedPointer memory, int value, Volume volume) {
  return Context::call([&](Context& cuda) {
    Stream& queue = cuda.streams().resolve(stream.value_or(nullptr));
    if (is_empty(volume)) {
      return;
    }
    const Corner corner{nullptr, {}, memory};
    require(volume.height <= memory.height && (volume.height == 1 || volume.width <= memory.pitch));
    cuda.copies().check(corner.slice(volume.depth - 1), slice_of(volume));
    for (std::size_t slice = 0; slice < volume.depth; ++slice) {
      (cuda.copies().*(stream ? &Copies::start_fill : &Copies::fill))(queue, corner.slice(slice),
                                                                      slice_of(volume), value);
    }
  });
}

}  // namespace

extern "C" {

Status cudaMemcpy(void* to, const void* from, std::size_t size, Direction direction) {
  return copy_rows(kBlocking, rows_at(to), rows_at(from), {Bytes{size}}, direction);
}
WEFT_PER_THREAD(cudaMemcpy, ptds, 4)

Status cudaMemcpyAsync(void* to, const void* from, std::size_t size, Direction direction,
                       Stream* stream) {
  return copy_rows(stream, rows_at(to), rows_at(from), {Bytes{size}}, direction);
}
WEFT_PER_THREAD(cudaMemcpyAsync, ptsz, 5)

Status cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                    std::size_t width, std::size_t height, Direction direction) {
  return copy_rows(kBlocking, rows_at(to, to_pitch), rows_at(from, from_pitch),
                   {Bytes{width}, height}, direction);
}
WEFT_PER_THREAD(cudaMemcpy2D, ptds, 7)

Status cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, Direction direction,
                         Stream* stream) {
  return copy_rows(stream, rows_at(to, to_pitch), rows_at(from, from_pitch), {Bytes{width}, height},
                   direction);
}
WEFT_PER_THREAD(cudaMemcpy2DAsync, ptsz, 8)

Status cudaMemcpy3D(const VolumeCopy* copy) { return copy_volume(kBlocking, copy); }
WEFT_PER_THREAD(cudaMemcpy3D, ptds, 1)

Status cudaMemcpy3DAsync(const VolumeCopy* copy, Stream* stream) {
  return copy_volume(stream, copy);
}
WEFT_PER_THREAD(cudaMemcpy3DAsync, ptsz, 2)

Status cudaMemcpy3DPeer(const PeerVolumeCopy* copy) { return copy_peer_volume(kBlocking, copy); }
WEFT_PER_THREAD(cudaMemcpy3DPeer, ptds, 1)

Status cudaMemcpy3DPeerAsync(const PeerVolumeCopy* copy, Stream* stream) {
  return copy_peer_volume(stream, copy);
}
WEFT_PER_THREAD(cudaMemcpy3DPeerAsync, ptsz, 2)

Status cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                      std::size_t size) {
  return copy_peer(kBlocking, to, to_device, from, from_device, size);
}

Status cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                           std::size_t size, Stream* stream) {
  return copy_peer(stream, to, to_device, from, from_device, size);
}

Status cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size,
                          std::size_t offset, Direction direction) {
  return copy_symbol(kBlocking, symbol, offset, from, size, direction, Direction::HostToDevice);
}
WEFT_PER_THREAD(cudaMemcpyToSymbol, ptds, 5)

Status cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t size,
                               std::size_t offset, Direction direction, Stream* stream) {
  return copy_symbol(stream, symbol, offset, from, size, direction, Direction::HostToDevice);
}
WEFT_PER_THREAD(cudaMemcpyToSymbolAsync, ptsz, 6)

Status cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                            Direction direction) {
  return copy_symbol(kBlocking, symbol, offset, to, size, direction, Direction::DeviceToHost);
}
WEFT_PER_THREAD(cudaMemcpyFromSymbol, ptds, 5)

Status cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t size, std::size_t offset,
                                 Direction direction, Stream* stream) {
  return copy_symbol(stream, symbol, offset, to, size, direction, Direction::DeviceToHost);
}
WEFT_PER_THREAD(cudaMemcpyFromSymbolAsync, ptsz, 6)

Status cudaMemset(void* memory, int value, std::size_t size) {
  return fill_volume(kBlocking, {memory, size, size, 1}, value, {size, 1, 1});
}
WEFT_PER_THREAD(cudaMemset, ptds, 3)

Status cudaMemsetAsync(void* memory, int value, std::size_t size, Stream* stream) {
  return fill_volume(stream, {memory, size, size, 1}, value, {size, 1, 1});
}
WEFT_PER_THREAD(cudaMemsetAsync, ptsz, 4)

Status cudaMemset2D(void* memory, std::size_t pitch, int value, std::size_t width,
                    std::size_t height) {
  return fill_volume(kBlocking, {memory, pitch, width, height}, value, {width, height, 1});
}
WEFT_PER_THREAD(cudaMemset2D, ptds, 5)

Status cudaMemset2DAsync(void* memory, std::size_t pitch, int value, std::size_t width,
                         std::size_t height, Stream* stream) {
  return fill_volume(stream, {memory, pitch, width, height}, value, {width, height, 1});
}
WEFT_PER_THREAD(cudaMemset2DAsync, ptsz, 6)

Status cudaMemset3D(PitchedPointer memory, int value, Volume volume) {
  return fill_volume(kBlocking, memory, value, volume);
}
WEFT_PER_THREAD(cudaMemset3D, ptds, 3)

Status cudaMemset3DAsync(PitchedPointer memory, int value, Volume volume, Stream* stream) {
  return fill_volume(stream, memory, value, volume);
}
WEFT_PER_THREAD(cudaMemset3DAsync, ptsz, 4)

}  // extern "C"
}  // namespace weft::cuda::libcudart
