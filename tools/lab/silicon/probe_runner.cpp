#include "tools/lab/silicon/probe_runner.h"

#include <algorithm>
#include <random>

#include "tools/lab/silicon/probe_layout.h"

namespace weft::silicon {

std::vector<std::byte> run_probe(Runtime& runtime, StreamId stream, std::string_view kernel) {
  // The written probes know only a thread's x.
  const isa::LaunchShape shape = kernel.starts_with("written_")
                                     ? isa::LaunchShape{{}, {kProbeBlockThreads}}
                                     : isa::LaunchShape{{2, 3, 2}, {6, 4, kProbeBlockThreads / 24}};
  std::vector<std::uint32_t> input(4096);
  std::generate(input.begin(), input.end(), std::mt19937(2));
  const Bytes input_size{std::span{input}.size_bytes()};
  // Not zeros, so that a store of zero shows.
  std::vector output(shape.grid.volume() * kProbeBlockThreads * kProbeOutputWords * 4,
                     std::byte{0x55});
  const Bytes output_size{output.size()};

  const Address in = runtime.allocate(GpuId{0}, input_size);
  const Address out = runtime.allocate(GpuId{0}, output_size);
  runtime.copy(stream, in, Address::of(input.data()), input_size);
  runtime.copy(stream, out, Address::of(output.data()), output_size);
  runtime.launch_with(stream, runtime.load_kernel(GpuId{0}, kProbeModule, kernel), shape, in, out);
  runtime.copy(stream, Address::of(output.data()), out, output_size);
  runtime.synchronize(stream);
  return output;
}

}  // namespace weft::silicon
