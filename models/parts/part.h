// What all parts that a config can name have in common. docs/how-to/parts.md has their contract.
#pragma once

#include <any>

#include "sim/core/counter.h"
#include "sim/core/registry.h"
#include "sim/memory/address.h"

namespace weft {

/// A path on which parts can be inserted, or a built-in part whose place one can take.
enum class Position : std::uint8_t {
  SmToL1,
  L1,
  L1ToCrossbar,
  L2,
  L2ToDram,
  Dram,
  CrossbarToRemote,
  GpuToFabric,
  BesideMemory
};

/// For a part's `kFits`.
constexpr unsigned positions(std::same_as<Position> auto... each) {
  return ((1U << index_of(each)) | ...);
}

/// The name of its section in a config, such as `l1_to_crossbar`.
std::string_view section_of(Position position);

/// Where one instance of a part stands. Its constructor may take this first.
struct Place {
  Position position{};
  std::optional<GpuId> gpu{};  ///< None beside the host's memory.
  unsigned index = 0;          ///< Of its SM, slice, channel or link.
  unsigned count = 1;          ///< Of those, in its GPU.
  Clock clock{1000_MHz};       ///< Its GPU's.
  /// In a cache's place: the size that the config gives that L1, or that slice.
  Bytes capacity{};
  bool is_on_nvlink = false;  ///< Between a GPU and the fabric: whether its link is one.
  /// In a built-in part's place: the parameters of that part, for weftsim's own use.
  std::any built_in{};
};

/// The base of every kind of part. Each SM, slice, channel or link has an instance of its own, and
/// they may run on different threads. So a part keeps all its state in members.
class Part : public Extension, public CounterOwner {
 public:
  static constexpr std::string_view kFamily = "Parts";
  using Surroundings = Place;
};

template <class Concrete>
using PartRegistration = Registration<Concrete>;

}  // namespace weft
