// Finding devices, and what they are. NVML pays no heed to CUDA_VISIBLE_DEVICES.
#include <fmt/format.h>

#include "sim/core/text.h"
#include "tools/cuda/core/devices/device_attributes.h"
#include "tools/cuda/nvml/nvml_entry.h"

namespace weft::cuda::nvml {
namespace {

std::string uuid_text_of(GpuId gpu) {
  const std::string digits = to_hex(uuid_of(gpu));
  return fmt::format("GPU-{}-{}-{}-{}-{}", digits.substr(0, 8), digits.substr(8, 4),
                     digits.substr(12, 4), digits.substr(16, 4), digits.substr(20));
}

Result give_number(const Card* card, unsigned* number, unsigned value) {
  return answer_for(card, [&](const Card&) { place_of(number) = value; });
}

}  // namespace

extern "C" {

Result nvmlDeviceGetCount_v2(unsigned* count) {
  return answer([&](const Inventory& all) { place_of(count) = all.system.gpu_count(); });
}
Result nvmlDeviceGetCount(unsigned* count) { return nvmlDeviceGetCount_v2(count); }

Result nvmlDeviceGetHandleByIndex_v2(unsigned index, const Card** card) {
  return answer([&](const Inventory& all) {
    expect(index < all.cards.size());
    place_of(card) = &all.cards[index];
  });
}
Result nvmlDeviceGetHandleByIndex(unsigned index, const Card** card) {
  return nvmlDeviceGetHandleByIndex_v2(index, card);
}

Result nvmlDeviceGetHandleByPciBusId_v2(const char* address, const Card** card) {
  return answer([&](const Inventory& all) {
    const auto gpu = gpu_at(&place_of(address), all.system.gpu_count());
    if (!gpu) {
      throw Failure{Result::NotFound};
    }
    place_of(card) = &all.cards[index_of(*gpu)];
  });
}
Result nvmlDeviceGetHandleByPciBusId(const char* address, const Card** card) {
  return nvmlDeviceGetHandleByPciBusId_v2(address, card);
}

Result nvmlDeviceGetHandleByUUID(const char* uuid, const Card** card) {
  return answer([&](const Inventory& all) {
    const auto found = std::ranges::find(all.cards, std::string{&place_of(uuid)},
                                         [](const Card& one) { return uuid_text_of(one.gpu); });
    expect(found != all.cards.end(), Result::NotFound);
    place_of(card) = &*found;
  });
}

Result nvmlDeviceGetIndex(const Card* card, unsigned* index) {
  return answer_for(card, [&](const Card& one) { place_of(index) = index_of(one.gpu); });
}
Result nvmlDeviceGetMinorNumber(const Card* card, unsigned* number) {
  return nvmlDeviceGetIndex(card, number);
}

Result nvmlDeviceGetName(const Card* card, char* name, unsigned room) {
  return answer_for(card, [&](const Card& one) { give_string(one.device.name, name, room); });
}
Result nvmlDeviceGetUUID(const Card* card, char* uuid, unsigned room) {
  return answer_for(card, [&](const Card& one) { give_string(uuid_text_of(one.gpu), uuid, room); });
}

Result nvmlDeviceGetCudaComputeCapability(const Card* card, unsigned* major, unsigned* minor) {
  return answer_for(card, [&](const Card& one) {
    place_of(major) = one.device.architecture / 10;
    place_of(minor) = one.device.architecture % 10;
  });
}

Result nvmlDeviceGetArchitecture(const Card* card, unsigned* family) {
  enum Family : unsigned { Ampere = 7, Ada, Hopper };
  return answer_for(card, [&](const Card& one) {
    const Family before_hopper = one.device.architecture == 89 ? Ada : Ampere;
    place_of(family) = one.device.architecture >= 90 ? Hopper : before_hopper;
  });
}

Result nvmlDeviceGetMemoryBusWidth(const Card* card, unsigned* bits) {
  return answer_for(card, [&](const Card& one) { place_of(bits) = one.device.pins.bus_width; });
}

// The model's clocks never change.
Result nvmlDeviceGetClockInfo(const Card* card, unsigned clock, unsigned* megahertz) {
  enum Clock : unsigned { Graphics, Sm, Memory, Video };
  return answer_for(card, [&](const Card& one) {
    expect(clock < Video, Result::NotSupported);
    place_of(megahertz) = static_cast<unsigned>(
        (clock == Memory ? one.device.pins.clock : one.device.clock).count() / (1_MHz).count());
  });
}
Result nvmlDeviceGetMaxClockInfo(const Card* card, unsigned clock, unsigned* megahertz) {
  return nvmlDeviceGetClockInfo(card, clock, megahertz);
}

// It always runs at full speed, any process may use it, and it is whole.
Result nvmlDeviceGetPerformanceState(const Card* card, unsigned* state) {
  return give_number(card, state, 0);
}
Result nvmlDeviceGetComputeMode(const Card* card, unsigned* mode) {
  return give_number(card, mode, 0);
}
Result nvmlDeviceIsMigDeviceHandle(const Card* card, unsigned* is_part) {
  return give_number(card, is_part, 0);
}
Result nvmlDeviceGetMigMode(const Card* card, unsigned* now, unsigned* pending) {
  return answer_for(card, [&](const Card&) { place_of(now) = place_of(pending) = 0; });
}

// As a card without them does, it has no serial number and no place in a rack.
Result nvmlDeviceGetSerial(const Card* card) {
  return answer_for(card, [](const Card&) { throw Failure{Result::NotSupported}; });
}
Result nvmlDeviceGetPlatformInfo(const Card* card) { return nvmlDeviceGetSerial(card); }

}  // extern "C"

}  // namespace weft::cuda::nvml
