#include "models/host/host_memory.h"

#include <cstring>

#include "models/memory/remote/line_payload.h"
#include "sim/core/schema.h"

namespace weft {

void HostMemory::Params::describe(Schema& schema) {
  schema.number("bandwidth", bandwidth, {1_MBps, 1'000'000_GBps},
                "For all GPUs' reads and writes together");
  schema.number("latency", latency, {0_ns, 1000_ms}, "From the root complex and back");
}

HostMemory::HostMemory(const ModuleName& name, const Params& params, AddressSpace& memory,
                       bool moves_data, const Home::Surroundings& surroundings)
    : Component(name),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, SourceId{}, [this, &payload] { serve(payload); });
             }),
      params_(params),
      memory_(memory),
      moves_data_(moves_data),
      home_(counters(), surroundings, {}, now) {}

void HostMemory::serve(Payload& payload) {
  if (payload.get_extension<KernelAccess>() == nullptr && fabric.turn_away(payload, false)) {
    return;
  }
  const Bytes size{payload.get_data_length()};
  (payload.is_read() ? sent_ : received_).add(size);
  const Interval served = channels_.take(now(), size / params_.bandwidth);
  busy_.add(served.length());
  if (payload.get_extension<KernelAccess>() == nullptr) {
    serve_copy(payload);
  } else if (!serve_kernel(payload)) {
    return;
  }
  fabric.answer(payload, served.start + params_.latency - now());
}

void HostMemory::serve_copy(Payload& payload) {
  const std::span<std::byte> bytes = bytes_of(payload);
  std::byte* memory = Address{payload.get_address()}.host_pointer();
  if (moves_data_ && payload.is_write()) {
    std::memcpy(memory, bytes.data(), bytes.size());
    home_.note_write({memory, bytes.size()});
  } else if (moves_data_) {
    std::memcpy(bytes.data(), memory, bytes.size());
  }
}

bool HostMemory::serve_kernel(Payload& payload) {
  MemoryRequest request;
  const std::span<std::byte> bytes = cut_line(payload, 0, request);
  std::byte* line =
      moves_data_ ? memory_.host_bytes(request.line, Bytes{kLineBytes}).data() : nullptr;
  if (request.is_atomic()) {
    return home_.perform_atomics(request, line, [this, &payload](Time delay) {
      fabric.answer(payload, delay + params_.latency);
    });
  }
  if (request.is_write()) {
    home_.write(request, line);
    return true;
  }
  // A sector may reach past the end of its buffer.
  if (moves_data_) {
    std::ranges::copy(memory_.host_bytes(Address{payload.get_address()}, Bytes{bytes.size()}),
                      bytes.begin());
  }
  home_.note_read(request);
  return true;
}

}  // namespace weft
