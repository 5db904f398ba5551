#include "tools/cuda/core/memory/copies.h"

#include "sim/memory/host_bytes.h"
#include "tools/cuda/core/base/status.h"

namespace weft::cuda {

Copies::Side Copies::side_of(Rows rows, Extent extent) const {
  const Bytes pitch = extent.rows == 1 ? extent.width : rows.pitch;
  require(pitch >= extent.width, Status::InvalidPitchValue);
  require(rows.start != Address{} && extent.rows <= kGpuWindowSize.count() / pitch.count());
  const Strided bytes = rows.is_tiled ? Strided::in_tiles(rows.start, extent.width, rows.pitch)
                                      : Strided{rows.start, extent.width, pitch};
  const auto known = driver_.find(rows.start);
  if (known && known->allocation.holds(rows.start, bytes.reach(extent.size()))) {
    require(known->kind != MemoryKind::Device || driver_.home_of(rows.start));
    return {bytes, known->kind};
  }
  require(known ? known->kind == MemoryKind::Registered
                : !is_gpu_address(rows.start) && !is_reserved_pointer(rows.start) &&
                      !driver_.is_managed(rows.start));
  return {bytes, std::nullopt};
}

Copies::Route Copies::route_of(Rows to, Rows from, Extent extent, Direction direction) const {
  require(direction >= Direction::HostToHost && direction <= Direction::Default,
          Status::InvalidMemcpyDirection);
  require(direction >= Direction::DeviceToDevice ||
              (to.is_tiled ? !from.is_tiled && direction == Direction::HostToDevice
                           : !from.is_tiled || direction == Direction::DeviceToHost),
          Status::InvalidMemcpyDirection);
  for (const Bytes pitch : {to.pitch, from.pitch}) {
    require(extent.rows > 1 || pitch == 0_B || pitch >= extent.width);
  }
  const Side target = side_of(to, extent);
  const Side source = side_of(from, extent);
  for (const Address start : {to.start, from.start}) {
    const auto heap = is_gpu_address(start) ? driver_.heap_of(*allocated_on(start)) : std::nullopt;
    require(!heap || !heap->memory.holds(start, 1_B));
  }
  const bool both = direction == Direction::DeviceToDevice;
  require(target.kind || (!both && direction != Direction::HostToDevice));
  require(source.kind || (!both && direction != Direction::DeviceToHost));
  return {target.bytes, source.bytes, extent.size(), target.is_on_host() && source.is_on_host()};
}

Strided Copies::target_of_fill(Rows to, Extent extent) const {
  require(extent.rows == 1 || to.pitch >= extent.width);
  const Side target = side_of(to, extent);
  require(target.kind.has_value());
  return target.bytes;
}

void Copies::start_copy(Stream& stream, Rows to, Rows from, Extent extent, Direction direction) {
  if (extent.is_empty()) {
    return;
  }
  const Route route = route_of(to, from, extent, direction);
  const StreamId queue = streams_.enter(stream);
  if (route.is_on_host) {
    driver_.synchronize(queue);
    copy_on_host(route.to, route.from, route.size);
  } else {
    driver_.copy(queue, route.to, route.from, route.size);
  }
}

void Copies::copy(Stream& stream, Rows to, Rows from, Extent extent, Direction direction) {
  if (extent.is_empty()) {
    return;
  }
  const auto target = driver_.home_of(to.start);
  const auto source = driver_.home_of(from.start);
  std::vector<Stream*> others;
  if (target && source) {
    for (const GpuId gpu : {*source, *target}) {
      require(index_of(gpu) < driver_.gpu_count());
      if (gpu != stream.gpu) {
        others.push_back(&streams_.legacy(gpu));
        streams_.enter(*others.back());
        streams_.order(*others.back(), stream);
      }
    }
  }
  start_copy(stream, to, from, extent, direction);
  for (Stream* other : others) {
    streams_.order(stream, *other);
  }
  if (!target || !source) {
    driver_.synchronize(stream.queue);
  }
}

void Copies::start_fill(Stream& stream, Rows to, Extent extent, FillValue value) {
  if (extent.is_empty()) {
    return;
  }
  const Strided target = target_of_fill(to, extent);
  driver_.fill(streams_.enter(stream), target, extent.size(), value);
}

void Copies::fill(Stream& stream, Rows to, Extent extent, FillValue value) {
  start_fill(stream, to, extent, value);
  if (!extent.is_empty() && !driver_.home_of(to.start)) {
    driver_.synchronize(stream.queue);
  }
}

}  // namespace weft::cuda
