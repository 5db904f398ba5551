// An sc_main of its own: a kernel reads the pixels of an image sensor over PCIe.
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstring>
#include <iostream>

#include "tools/embed/gpu_system.h"

namespace {

using namespace weft;

/// An ordinary TLM-2.0 target, which knows nothing of weftsim.
class Sensor final : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Sensor> socket{"socket"};
  std::vector<std::uint32_t> pixels = std::vector<std::uint32_t>(16384);
  unsigned reads = 0;

  explicit Sensor(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Sensor::transport);
    for (std::uint32_t index = 0; index < pixels.size(); ++index) {
      pixels[index] = index * 7919 % 50021;
    }
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (!payload.is_read()) {
      payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
      return;
    }
    const auto bytes = std::as_bytes(std::span{pixels}).subspan(payload.get_address());
    std::memcpy(payload.get_data_ptr(), bytes.data(), payload.get_data_length());
    delay += sc_core::sc_time(250, sc_core::SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    ++reads;
  }
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Sensor sensor("sensor");
  GpuSystem system("gpus", {.system = "h100",
                            .settings = {"system.gpu.sms=8"},
                            .devices = {Bytes{sensor.pixels.size() * sizeof(std::uint32_t)}},
                            .kernels = KERNELS});
  const GpuSystem::DevicePort port = system.device(0);
  port.to_device.bind(sensor.socket);

  // The host program. Each of its calls runs the simulation, and so the sensor too.
  Runtime& runtime = system.runtime();
  const GpuId gpu{0};
  const KernelId kernel = runtime.load_kernel(gpu, "brightest", "brightest");
  const StreamId stream = runtime.create_stream(gpu);
  const Address result = runtime.allocate(gpu, 4_B);
  std::uint32_t brightest = 0;
  runtime.begin_run();
  runtime.copy(stream, result, Address::of(&brightest), 4_B);
  runtime.launch_with(stream, kernel, {{8}, {256}}, port.start,
                      static_cast<unsigned>(sensor.pixels.size()), result);
  runtime.copy(stream, Address::of(&brightest), result, 4_B);

  const bool is_right = brightest == std::ranges::max(sensor.pixels);
  std::cout << system.summary() << "\nThe brightest pixel is " << brightest << ", which is "
            << (is_right ? "right" : "WRONG") << ". The sensor served " << sensor.reads
            << " reads.\n";
  return is_right ? 0 : 1;
}
