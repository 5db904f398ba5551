#include "tools/cuda/core/calls/transfers.h"

#include "tools/cuda/core/calls/capture.h"

namespace weft::cuda {
namespace {

void copy_between(Context& cuda, StreamArgument stream, Peers peers,
                  const std::function<void()>& copy) {
  const std::set<GpuId> gpus{this_thread().gpu, cuda.gpu(peers.to), cuda.gpu(peers.from)};
  if (stream || gpus.size() == 1) {
    copy();
  } else {
    cuda.streams().serialise(cuda.streams().resolve(nullptr), gpus, copy);
  }
}

/// Null unless the call is asynchronous, and its stream is being captured.
Stream* capturing(Context& cuda, StreamArgument argument) {
  Stream* const stream = argument ? &cuda.streams().resolve(*argument) : nullptr;
  return stream != nullptr && stream->is_capturing() ? stream : nullptr;
}

/// The target and the source.
std::pair<Rows, Rows> sides_of(Context& cuda, const SymbolPart& part, Address other,
                               Direction direction, Direction usual) {
  const Allocation variable = cuda.modules().variable(part.symbol, this_thread().gpu);
  const Address start = variable.start + part.offset;
  require(variable.holds(start, part.size));
  require(direction == usual || direction >= Direction::DeviceToDevice,
          Status::InvalidMemcpyDirection);
  const bool writes = usual == Direction::HostToDevice;
  return {{writes ? start : other}, {writes ? other : start}};
}

/// Before the first slice moves, so that a call that fails changes nothing.
void check_corner(Context& cuda, const Corner& corner, Volume volume) {
  if (corner.array) {
    const auto fits = [&](std::size_t Volume::*axis) {
      return volume.*axis <= corner.array->size.*axis &&
             corner.position.*axis <= corner.array->size.*axis - volume.*axis;
    };
    require(fits(&Volume::width) && fits(&Volume::height) && fits(&Volume::depth));
    return;
  }
  const std::size_t pitch = corner.memory.pitch.count();
  const std::size_t height = corner.rows_per_slice;
  require(volume.depth == 1 || volume.height <= height, Status::InvalidPitchValue);
  cuda.copies().check(corner.slice(volume.depth - 1), slice_of(volume));
  require(pitch == 0 || corner.position.width + volume.width <= pitch);
  require(height == 0 || corner.position.height + volume.height <= height);
}

}  // namespace

void copy_rows(Context& cuda, StreamArgument stream, Rows to, Rows from, Extent extent,
               Direction direction) {
  if (Stream* captured = capturing(cuda, stream); captured != nullptr && !extent.is_empty()) {
    const Volume volume{extent.width.count(), extent.rows, 1};
    capture_node(cuda, *captured,
                 copy_work(cuda, {to, extent.rows}, {from, extent.rows}, volume, direction));
  } else if (stream) {
    cuda.copies().start_copy(cuda.streams().resolve(*stream), to, from, extent, direction);
  } else {
    cuda.copies().copy(cuda.streams().resolve(nullptr), to, from, extent, direction);
    cuda.flush_printing();
  }
}

void copy_volume(Context& cuda, StreamArgument stream, const Corner& to, const Corner& from,
                 Volume volume, Direction direction) {
  if (volume.is_empty()) {
    return;
  }
  if (Stream* captured = capturing(cuda, stream)) {
    capture_node(cuda, *captured, copy_work(cuda, to, from, volume, direction));
    return;
  }
  check_corner(cuda, from, volume);
  check_corner(cuda, to, volume);
  volume = joined_slices(to, from, volume);
  for (std::size_t slice = 0; slice < volume.depth; ++slice) {
    copy_rows(cuda, stream, to.slice(slice), from.slice(slice), slice_of(volume), direction);
  }
}

void copy_to_peer(Context& cuda, StreamArgument stream, Peers peers, Address to, Address from,
                  Bytes size) {
  if (size != 0_B) {
    copy_between(cuda, stream, peers,
                 [&] { copy_rows(cuda, stream, {to}, {from}, {size}, Direction::DeviceToDevice); });
  }
}

void copy_volume_to_peer(Context& cuda, StreamArgument stream, Peers peers, const Corner& to,
                         const Corner& from, Volume volume) {
  copy_between(cuda, stream, peers,
               [&] { copy_volume(cuda, stream, to, from, volume, Direction::Default); });
}

void copy_symbol(Context& cuda, StreamArgument stream, const SymbolPart& part, Address other,
                 Direction direction, Direction usual) {
  if (part.size == 0_B) {
    return;
  }
  const auto [to, from] = sides_of(cuda, part, other, direction, usual);
  copy_rows(cuda, stream, to, from, {part.size}, direction);
}

work::Copy copy_work(Context& cuda, const Corner& to, const Corner& from, Volume volume,
                     Direction direction) {
  require(!volume.is_empty());
  check_corner(cuda, from, volume);
  check_corner(cuda, to, volume);
  static_cast<void>(
      cuda.copies().route_of(to.slice(0), from.slice(0), slice_of(volume), direction));
  return {to, from, volume, direction};
}

work::Copy symbol_work(Context& cuda, const SymbolPart& part, Address other, Direction direction,
                       Direction usual) {
  const auto [to, from] = sides_of(cuda, part, other, direction, usual);
  return copy_work(cuda, {to}, {from}, {part.size.count(), 1, 1}, direction);
}

work::Set set_work(Context& cuda, const work::Set& set) {
  const unsigned size = set.element_size;
  require((size == 1 || size == 2 || size == 4) && set.width <= kGpuWindowSize.count() &&
          !set.extent().is_empty());
  require(set.start.value() % size == 0 && (set.height == 1 || set.pitch.count() % size == 0));
  static_cast<void>(cuda.copies().target_of_fill({set.start, set.pitch}, set.extent()));
  return set;
}

void fill_volume(Context& cuda, StreamArgument stream, const Corner& corner, int value,
                 Volume volume) {
  cuda.streams().resolve(stream.value_or(nullptr));
  if (volume.is_empty()) {
    return;
  }
  require(volume.height <= corner.rows_per_slice &&
          (volume.height == 1 || Bytes{volume.width} <= corner.memory.pitch));
  cuda.copies().check(corner.slice(volume.depth - 1), slice_of(volume));
  for (std::size_t slice = 0; slice < volume.depth; ++slice) {
    const Rows rows = corner.slice(slice);
    fill_elements(
        cuda, stream,
        {rows.start, rows.pitch, static_cast<std::uint8_t>(value), 1, volume.width, volume.height});
  }
}

void fill_elements(Context& cuda, StreamArgument stream, const work::Set& set) {
  Stream& queue = cuda.streams().resolve(stream.value_or(nullptr));
  if (set.width == 0 || set.height == 0) {
    return;
  }
  const Extent extent = set_work(cuda, set).extent();
  const FillValue value{set.value, Bytes{set.element_size}};
  if (stream && queue.is_capturing()) {
    capture_node(cuda, queue, set);
  } else if (stream) {
    cuda.copies().start_fill(queue, {set.start, set.pitch}, extent, value);
  } else {
    cuda.copies().fill(queue, {set.start, set.pitch}, extent, value);
  }
}

}  // namespace weft::cuda
