// Power, energy, memory, and the fields that can be asked for by number.
#include <fmt/format.h>

#include <chrono>

#include "tools/cuda/nvml/nvml_entry.h"
#include "tools/cuda/nvml/readings.h"

namespace weft::cuda::nvml {
namespace {

/// `nvmlMemory_t`.
struct MemoryInfo {
  Bytes total;
  Bytes unused;
  Bytes used;
};

/// `nvmlMemory_v2_t`.
struct VersionedMemoryInfo {
  unsigned version;
  Bytes total;
  Bytes reserved;
  Bytes unused;
  Bytes used;
};

enum class Field : unsigned {
  Energy = 83,
  CommonLinkSpeed = 90,
  LinkCount,
  FarPort = 146,
  LinksToSwitches,
  LinkSpeed = 164,
  LinkState,
  LinkVersion,
  LinksToHost = 170,
  MeanPower = 185,
  InstantPower
};

/// `nvmlFieldValue_t`.
struct FieldValue {
  enum class Type : int { Unsigned = 1, Wide = 3 };

  Field field;
  unsigned link;
  std::int64_t microseconds;
  std::int64_t latency;
  Type type;
  Result result;
  std::uint64_t value;
};

std::uint64_t value_of(const Card& card, Field field, unsigned link) {
  const auto if_linked = [&](unsigned number) -> const NvlinkEnd& {
    expect(number < card.nvlinks.size(), Result::NotSupported);
    return card.nvlinks[number];
  };
  switch (field) {
    case Field::Energy: return millijoules_of(card);
    case Field::MeanPower:
    case Field::InstantPower: return milliwatts_of(card);
    case Field::LinkCount: if_linked(0); return card.nvlinks.size();
    case Field::LinksToSwitches:
      return static_cast<std::uint64_t>(
          std::ranges::count_if(card.nvlinks, [](const NvlinkEnd& end) { return !end.gpu; }));
    case Field::LinksToHost: return 0;
    case Field::FarPort: return if_linked(link).port;
    case Field::CommonLinkSpeed:
    case Field::LinkSpeed:
      if_linked(field == Field::LinkSpeed ? link : 0);
      return kNvlinkRate.count() / (1_MBps).count();
    case Field::LinkState: if_linked(link); return 1;
    case Field::LinkVersion: if_linked(link); return card.nvlink_version();
  }
  throw Failure{refuse(fmt::format("NVML's field {}", index_of(field)))};
}

}  // namespace

extern "C" {

Result nvmlDeviceGetPowerUsage(const Card* card, unsigned* milliwatts) {
  return answer_for(card, [&](const Card& one) { place_of(milliwatts) = milliwatts_of(one); });
}

Result nvmlDeviceGetTotalEnergyConsumption(const Card* card, std::uint64_t* millijoules) {
  return answer_for(card, [&](const Card& one) { place_of(millijoules) = millijoules_of(one); });
}

Result nvmlDeviceGetMemoryInfo(const Card* card, MemoryInfo* info) {
  return answer_for(card, [&](const Card& one) {
    const Bytes unused = unused_memory_of(one);
    place_of(info) = {one.device.memory, unused, one.device.memory - unused};
  });
}

Result nvmlDeviceGetMemoryInfo_v2(const Card* card, VersionedMemoryInfo* info) {
  return answer_for(card, [&](const Card& one) {
    const unsigned version = versioned(info, 2).version;
    const Bytes unused = unused_memory_of(one);
    *info = {version, one.device.memory, 0_B, unused, one.device.memory - unused};
  });
}

Result nvmlDeviceGetFieldValues(const Card* card, int count, FieldValue* values) {
  return answer_for(card, [&](const Card& one) {
    expect(count > 0);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    for (FieldValue& asked : std::span{&place_of(values), static_cast<std::size_t>(count)}) {
      asked.microseconds = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
      asked.latency = 0;
      asked.type =
          asked.field == Field::Energy ? FieldValue::Type::Wide : FieldValue::Type::Unsigned;
      asked.value = 0;
      asked.result =
          answer([&](const Inventory&) { asked.value = value_of(one, asked.field, asked.link); });
    }
  });
}

}  // extern "C"

}  // namespace weft::cuda::nvml
