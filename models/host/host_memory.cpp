#include "models/host/host_memory.h"

#include "models/memory/remote/line_payload.h"
#include "sim/core/schema.h"
#include "sim/memory/host_bytes.h"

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
  const Address address{payload.get_address()};
  if (!moves_data_ || (payload.is_write() && moves_page(payload))) {
    return;
  }
  const Address memory =
      memory_.is_paged(address) ? Address::of(memory_.at(memory_.name_of(address))) : address;
  if (payload.is_read()) {
    read_from_host(memory, bytes);
    return;
  }
  write_to_host(memory, bytes);
  if (!is_in_other_process(memory)) {
    home_.note_write({memory.host_pointer(), bytes.size()});
  }
}

bool HostMemory::serve_kernel(Payload& payload) {
  MemoryRequest request;
  const std::span<std::byte> bytes = cut_line(payload, 0, request);
  const Bytes offset = Address{payload.get_address()} - request.line;
  request.line = memory_.name_of(request.line);
  std::span<std::byte> memory = moves_data_ ? bytes_of_line(request.line) : std::span<std::byte>{};
  std::optional<BorrowedLine> borrowed;
  if (is_in_other_process(Address::of(memory.data()))) {
    memory = borrowed.emplace(memory).bytes();
  }
  if (!request.is_read()) {
    const auto answer = [this, &payload](Time delay) {
      fabric.answer(payload, delay + params_.latency);
    };
    bool is_done = true;
    if (request.is_write()) {
      home_.write(request, memory.data());
    } else {
      is_done = home_.perform_atomics(request, memory.data(),
                                      borrowed || memory_.is_paged(request.line), answer);
    }
    if (borrowed && !request.is_wait()) {
      borrowed->give_back(request.written);
    }
    return is_done;
  }
  // A sector may reach past the end of its buffer.
  if (offset.count() < memory.size()) {
    std::copy_n(&memory[offset.count()], std::min(bytes.size(), memory.size() - offset.count()),
                bytes.begin());
  }
  home_.note_read(request);
  return true;
}

std::span<std::byte> HostMemory::bytes_of_line(Address line) {
  return memory_.is_paged(line) ? std::span{memory_.at(line), kLineBytes}
                                : memory_.host_bytes(line, Bytes{kLineBytes});
}

}  // namespace weft
