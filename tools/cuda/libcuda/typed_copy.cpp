#include "tools/cuda/libcuda/typed_copy.h"

namespace weft::cuda::libcuda {
namespace {

using PlaceType = TypedPlace::Type;

Corner corner_of_typed(Context& cuda, const TypedVolumeCopy::Side& side) {
  const auto& [type, on_host, on_device, array] = side.place;
  require(type >= PlaceType::Host && type <= PlaceType::Unified && side.level == 0);
  if (type == PlaceType::Array) {
    return corner_in(cuda.arrays().resolve(array), side.position);
  }
  return {rows_at(type == PlaceType::Host ? on_host : on_device, side.pitch), side.height,
          side.position};
}

Direction direction_between(PlaceType to, PlaceType from) {
  if (to == PlaceType::Unified || from == PlaceType::Unified) {
    return Direction::Default;
  }
  if (from == PlaceType::Host) {
    return to == PlaceType::Host ? Direction::HostToHost : Direction::HostToDevice;
  }
  return to == PlaceType::Host ? Direction::DeviceToHost : Direction::DeviceToDevice;
}

TypedVolumeCopy::Side typed_side(const Corner& corner, Direction direction, bool is_on_host) {
  const void* const start = pointer_to(corner.memory.start);
  if (corner.array) {
    return {corner.position, 0, {PlaceType::Array, nullptr, nullptr, corner.array->handle},
            nullptr,         0, 0};
  }
  const PlaceType otherwise =
      direction == Direction::Default ? PlaceType::Unified : PlaceType::Device;
  const TypedPlace place = is_on_host || direction == Direction::HostToHost
                               ? TypedPlace{PlaceType::Host, start, nullptr, nullptr}
                               : TypedPlace{otherwise, nullptr, start, nullptr};
  return {corner.position, 0, place, nullptr, corner.memory.pitch.count(), corner.rows_per_slice};
}

}  // namespace

TypedVolumeCopy TypedPlaneCopy::as_volume() const {
  const auto deepened = [](const Side& side) {
    return TypedVolumeCopy::Side{{side.column, side.row, 0}, 0, side.place, nullptr, side.pitch, 0};
  };
  return {deepened(from), deepened(to), {width, height, 1}};
}

work::Copy untyped(Context& cuda, const TypedVolumeCopy& copy) {
  return {corner_of_typed(cuda, copy.to), corner_of_typed(cuda, copy.from), copy.volume,
          direction_between(copy.to.place.type, copy.from.place.type)};
}

TypedVolumeCopy typed(const work::Copy& copy) {
  return {typed_side(copy.from, copy.direction, copy.direction == Direction::HostToDevice),
          typed_side(copy.to, copy.direction, copy.direction == Direction::DeviceToHost),
          copy.volume};
}

}  // namespace weft::cuda::libcuda
