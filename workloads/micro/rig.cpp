#include "workloads/micro/rig.h"

#include <fmt/format.h>

#include "sim/core/statistics.h"

namespace weft::micro {

Rig::Rig(Runtime& runtime, unsigned repeats, GpuId gpu)
    : runtime_(runtime),
      repeats_(repeats),
      gpu_(gpu),
      stream_(runtime.create_stream(gpu)),
      before_(runtime.create_event(gpu)),
      after_(runtime.create_event(gpu)),
      reading_(allocate(Bytes{sizeof(Reading)})) {}

KernelId Rig::kernel(const std::string& name) {
  if (!kernels_.contains(name)) {
    kernels_[name] = runtime_.load_kernel(gpu_, "micro", "micro_" + name);
  }
  return kernels_[name];
}

void Rig::upload(Address to, std::span<const std::byte> bytes) {
  runtime_.copy(stream_, to, Address::of(bytes.data()), Bytes{bytes.size()});
  runtime_.synchronize(stream_);
}

void Rig::download(std::span<std::byte> bytes, Address from) {
  runtime_.copy(stream_, Address::of(bytes.data()), from, Bytes{bytes.size()});
  runtime_.synchronize(stream_);
}

void Rig::hold(StreamId stream, Time duration) {
  runtime_.launch_with(stream, kernel("wait"), {},
                       Clock{device().clock}.cycle_at(duration).count());
}

Time Rig::span(StreamId stream, const std::function<void()>& submit, Time head_start) {
  hold(stream, head_start);
  runtime_.record(stream, before_);
  submit();
  runtime_.record(stream, after_);
  runtime_.synchronize(stream);
  return runtime_.elapsed(before_, after_);
}

double Rig::median(const std::function<double()>& measure) const {
  std::vector<double> samples(repeats_);
  std::generate(samples.begin(), samples.end(), measure);
  return quantile(samples, 0.5);
}

std::uint64_t Rig::checked_cycles(const std::string& name, std::uint64_t expected) {
  Reading reading{};
  download(std::as_writable_bytes(std::span{&reading, 1}), reading_);
  require_result(name, reading.value, expected);
  return reading.cycles;
}

void require_result(const std::string& name, std::uint64_t actual, std::uint64_t expected) {
  if (actual != expected) {
    throw KernelFault(
        fmt::format("microbenchmark {} computed {:#x} instead of {:#x}", name, actual, expected));
  }
}

}  // namespace weft::micro
