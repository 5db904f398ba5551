#include "tools/cuda/core/calls/managed.h"

#include <algorithm>
#include <cstring>
#include <functional>

namespace weft::cuda {
namespace {

void require_managed(Context& cuda, const Allocation& range) {
  const auto known = cuda.driver().find(range.start);
  require(known && known->kind == MemoryKind::Managed && range.size != 0_B &&
          known->allocation.holds(range.start, range.size));
}

using LocationKind = MemoryLocation::Kind;

bool is_host(MemoryLocation location) {
  return location.kind >= LocationKind::Host && location.kind <= LocationKind::CurrentHostNode;
}

/// The machine has one node of host memory.
Location place_of(Context& cuda, MemoryLocation location) {
  require(is_host(location) || location.kind == LocationKind::Device);
  require(location.kind != LocationKind::HostNode || location.ordinal == 0);
  return is_host(location) ? Location{} : cuda.gpu(location.ordinal);
}

MemoryLocation location_of(const Context& cuda, Location place) {
  return MemoryLocation::of_ordinal(place ? cuda.visible().ordinal_of(*place)
                                          : MemoryLocation::kHostOrdinal);
}

/// What all of a range's stretches agree on.
template <class T, class Part>
auto common(const std::vector<T>& stretches, Part part) {
  const auto first = std::invoke(part, stretches.front());
  const bool agree =
      std::ranges::all_of(stretches, [&](const T& one) { return std::invoke(part, one) == first; });
  return agree ? first : decltype(first){};
}

/// Numbered as in CUDA.
enum class RangeAttribute : unsigned {
  ReadMostly = 1,
  PreferredLocation,
  AccessedBy,
  LastPrefetchLocation,
  PreferredLocationType,
  PreferredLocationId,
  LastPrefetchLocationType,
  LastPrefetchLocationId
};

std::vector<int> values_of(Context& cuda, const Allocation& range, RangeAttribute attribute) {
  const std::vector<Advice> advice = cuda.driver().advice_for(range);
  const std::optional<Location> preferred_place = common(advice, &Advice::preferred);
  const MemoryLocation preferred =
      preferred_place ? location_of(cuda, *preferred_place) : MemoryLocation{};
  const MemoryLocation prefetched =
      common(cuda.allocations().last_prefetches().values_in(range), std::identity{});
  switch (attribute) {
    case RangeAttribute::ReadMostly: return {common(advice, &Advice::is_read_mostly) ? 1 : 0};
    case RangeAttribute::PreferredLocation:
    case RangeAttribute::PreferredLocationId: return {preferred.ordinal};
    case RangeAttribute::PreferredLocationType: return {static_cast<int>(preferred.kind)};
    case RangeAttribute::LastPrefetchLocation:
      return {is_host(prefetched) ? MemoryLocation::kHostOrdinal : prefetched.ordinal};
    case RangeAttribute::LastPrefetchLocationType: return {static_cast<int>(prefetched.kind)};
    case RangeAttribute::LastPrefetchLocationId: return {prefetched.ordinal};
    case RangeAttribute::AccessedBy: {
      Places users = advice.front().accessed_by;
      for (const Advice& stretch : advice) {
        users = users & stretch.accessed_by;
      }
      std::vector<int> ordinals;
      users.for_each([&](Location user) { ordinals.push_back(location_of(cuda, user).ordinal); });
      return ordinals;
    }
  }
  throw CallFailure(Status::InvalidValue);
}

}  // namespace

void prefetch(Context& cuda, Stream* stream, const Allocation& range, MemoryLocation to,
              unsigned flags) {
  require(flags == 0);
  require_managed(cuda, range);
  const Location place = place_of(cuda, to);
  cuda.driver().prefetch(cuda.streams().enter(cuda.streams().resolve(stream)), range.start,
                         range.size, place);
  const bool names_node =
      to.kind == LocationKind::HostNode || to.kind == LocationKind::CurrentHostNode;
  cuda.allocations().last_prefetches().set(
      range.widened_to(kHostPage),
      names_node ? MemoryLocation{to.kind, 0} : location_of(cuda, place));
}

void advise(Context& cuda, const Allocation& range, unsigned advice, MemoryLocation where) {
  require(advice >= index_of(AdviceKind::SetReadMostly) &&
          advice <= index_of(AdviceKind::UnsetAccessedBy));
  require_managed(cuda, range);
  const auto kind = static_cast<AdviceKind>(advice);
  const bool names_user = kind == AdviceKind::SetAccessedBy || kind == AdviceKind::UnsetAccessedBy;
  require(where.kind == LocationKind::Device ||
          (names_user ? where.kind == LocationKind::Host : is_host(where)));
  Location place;
  if (names_user || kind == AdviceKind::SetPreferredLocation) {
    require(is_host(where) || (where.ordinal >= 0 && where.ordinal < cuda.visible().count()));
    place = place_of(cuda, where);
  }
  cuda.driver().advise(range, kind, place);
}

void query_range(Context& cuda, const Allocation& range, unsigned attribute, void* answer,
                 std::size_t size) {
  const auto which = static_cast<RangeAttribute>(attribute);
  require(answer != nullptr && size != 0 &&
          (which == RangeAttribute::AccessedBy ? size % sizeof(int) == 0 : size == sizeof(int)));
  require_managed(cuda, range);
  std::vector<int> values = values_of(cuda, range, which);
  values.resize(size / sizeof(int), MemoryLocation::kNoOrdinal);
  std::memcpy(answer, values.data(), size);
}

void attach(Context& cuda, Stream* stream, const Allocation& range, unsigned flags) {
  enum Attachment : unsigned { Global = 1, Host = 2, Single = 4 };
  cuda.streams().require_uncaptured(cuda.streams().resolve(stream));
  const bool is_legacy = cuda.streams().is_legacy(cuda.streams().resolve(stream));
  require(flags == Global || flags == Host || (flags == Single && !is_legacy));
  require_managed(cuda, {range.start, 1_B});
  // Only a whole allocation can be attached. Managed variables share one with their module.
  const Allocations::Record record = cuda.allocations().find(range.start).value();
  const Allocation whole = record.memory.allocation;
  require(record.is_variable ||
          (whole.start == range.start && (range.size == 0_B || range.size == whole.size)));
  cuda.reporter().note_hint("cudaStreamAttachMemAsync");
}

}  // namespace weft::cuda
