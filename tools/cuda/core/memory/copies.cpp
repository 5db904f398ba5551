#include "tools/cuda/core/memory/copies.h"

#include "tools/cuda/core/base/status.h"

namespace weft::cuda {
namespace {

Bytes size_of(Extent extent) { return extent.width * extent.rows; }

}  // namespace

Copies::Side Copies::side_of(Rows rows, Extent extent) const {
  const Bytes pitch = extent.rows == 1 ? extent.width : rows.pitch;
  require(pitch >= extent.width, Status::InvalidPitchValue);
  require(rows.start != Address{} && extent.rows <= kGpuWindowSize.count() / pitch.count());
  const Strided bytes{rows.start, extent.width, pitch};
  const auto known = driver_.memory().find(rows.start);
  if (known && known->allocation.holds(rows.start, bytes.reach(size_of(extent)))) {
    return {bytes, known->kind};
  }
  const ManagedArena* managed = driver_.memory().managed();
  require(known
              ? known->kind == MemoryKind::Registered
              : !is_gpu_address(rows.start) && (managed == nullptr || !managed->spans(rows.start)));
  return {bytes, std::nullopt};
}

void Copies::start_copy(Stream& stream, Rows to, Rows from, Extent extent, Direction direction) {
  if (extent.is_empty()) {
    return;
  }
  require(direction >= Direction::HostToHost && direction <= Direction::Default,
          Status::InvalidMemcpyDirection);
  for (const Bytes pitch : {to.pitch, from.pitch}) {
    require(extent.rows > 1 || pitch == 0_B || pitch >= extent.width);
  }
  const Side target = side_of(to, extent);
  const Side source = side_of(from, extent);
  const bool both = direction == Direction::DeviceToDevice;
  require(target.kind || (!both && direction != Direction::HostToDevice));
  require(source.kind || (!both && direction != Direction::DeviceToHost));
  const StreamId queue = streams_.enter(stream);
  if (target.is_on_host() && source.is_on_host()) {
    driver_.synchronize(queue);
    copy_on_host(target.bytes, source.bytes, size_of(extent));
  } else {
    driver_.copy(queue, target.bytes, source.bytes, size_of(extent));
  }
}

void Copies::copy(Stream& stream, Rows to, Rows from, Extent extent, Direction direction) {
  if (extent.is_empty()) {
    return;
  }
  const auto target = allocated_on(to.start);
  const auto source = allocated_on(from.start);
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

void Copies::start_fill(Stream& stream, Rows to, Extent extent, int value) {
  if (extent.is_empty()) {
    return;
  }
  require(extent.rows == 1 || to.pitch >= extent.width);
  const Side target = side_of(to, extent);
  require(target.kind.has_value());
  driver_.fill(streams_.enter(stream), target.bytes, size_of(extent),
               static_cast<std::byte>(value));
}

void Copies::fill(Stream& stream, Rows to, Extent extent, int value) {
  start_fill(stream, to, extent, value);
  if (!extent.is_empty() && !is_gpu_address(to.start)) {
    driver_.synchronize(stream.queue);
  }
}

}  // namespace weft::cuda
