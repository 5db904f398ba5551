#include "models/host/host_memory.h"

#include <cstring>

#include "sim/core/schema.h"

namespace weft {

void HostMemory::Params::describe(Schema& schema) {
  schema.number("bandwidth", bandwidth, {1_MBps, 1'000'000_GBps},
                "For all GPUs' reads and writes together");
  schema.number("latency", latency, {0_ns, 1000_ms}, "From the root complex and back");
}

HostMemory::HostMemory(const ModuleName& name, const Params& params, bool moves_data)
    : Component(name),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, SourceId{}, [this, &payload] { serve(payload); });
             }),
      params_(params),
      moves_data_(moves_data) {}

void HostMemory::serve(Payload& payload) {
  const std::span<std::byte> bytes = bytes_of(payload);
  if (moves_data_) {
    std::byte* memory = Address{payload.get_address()}.host_pointer();
    std::memcpy(payload.is_write() ? memory : bytes.data(),
                payload.is_write() ? bytes.data() : memory, bytes.size());
  }
  (payload.is_write() ? received_ : sent_).add(bytes.size());
  const Time start = std::max(free_, now());
  free_ = start + Bytes{bytes.size()} / params_.bandwidth;
  fabric.answer(payload, start + params_.latency - now());
}

}  // namespace weft
