#pragma once

#include <vector>

#include "sim/isa/launch_context.h"
#include "sim/runtime/address_space.h"
#include "sim/runtime/code_library.h"
#include "sim/runtime/machine.h"

namespace weft {

/// The runtime of both simulated backends. It keeps the handles, checks every call, and turns it
/// into a Call for the machine.
class Driver final : public Runtime {
 public:
  /// Sees, and may change, each call before the machine does.
  using Tap = std::function<void(Call&)>;

  /// The machine and the library must outlive the driver.
  Driver(Machine& machine, CodeLibrary& library, Tap tap = {});

  [[nodiscard]] unsigned gpu_count() const override { return machine_.info().gpu_count(); }
  [[nodiscard]] const DeviceInfo& device(GpuId gpu) const override {
    return machine_.info().device(gpu);
  }
  [[nodiscard]] PeerAccess peer_access(GpuId from, GpuId to) const override {
    return machine_.info().peer_access(from, to);
  }
  [[nodiscard]] Address wait_address(Address address) const override {
    return Address{address.value() | kWaitBit};
  }
  Address allocate(GpuId gpu, Bytes size) override;
  std::span<std::byte> allocate_pinned(Bytes size) override;
  KernelId load_kernel(GpuId gpu, std::string_view module, std::string_view name) override;
  unsigned blocks_per_sm(KernelId kernel, const isa::LaunchShape& shape) override;
  StreamId create_stream(GpuId gpu) override;
  EventId create_event(GpuId gpu) override;

  void copy(StreamId stream, Address to, Address from, Bytes size) override;
  void launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
              std::span<const ArgumentBytes> arguments) override;
  void record(StreamId stream, EventId event) override;
  void wait(StreamId stream, EventId event) override;
  void synchronize(StreamId stream) override;
  void keep_host_busy(Time duration) override { perform(call::HostWork{duration}); }

  Time elapsed(EventId from, EventId to) override;
  [[nodiscard]] Time now() const override { return machine_.now(); }
  void begin_run() override;

  /// A `__device__` or `__constant__` variable, to copy to or from. Throws InputError.
  Allocation variable(GpuId gpu, std::string_view module, std::string_view name);
  /// Where later launches send the text of `printf`, instead of to standard output.
  void print_to(std::function<void(std::string_view)> print) { print_ = std::move(print); }

 private:
  struct Stream {
    GpuId gpu;
    std::uint64_t submitted = 0;
  };
  struct Event {
    GpuId gpu;
    std::optional<QueuePosition> recorded;
  };
  struct LoadedKernel {
    GpuId gpu;
    std::shared_ptr<const isa::Kernel> code;
    std::optional<Address> module;
  };

  /// Allocates and fills a module's variables, once for each GPU.
  Address place_module(GpuId gpu, std::string_view module);
  isa::LaunchContext context_of(const LoadedKernel& kernel);
  void perform(Call call);
  QueuePosition submit(StreamId stream, Command command);
  void require_same_gpu(StreamId stream, GpuId gpu, std::string_view what) const;
  /// Whether a copy's side is pageable host memory. Throws if it overruns a GPU's allocation.
  [[nodiscard]] bool check_copy_side(Address address, Bytes size) const;

  Machine& machine_;
  CodeLibrary& library_;
  Tap tap_;
  AddressSpace memory_;
  std::vector<Stream> streams_;
  std::vector<Event> events_;
  std::vector<LoadedKernel> kernels_;
  std::map<std::pair<GpuId, std::string>, Address> modules_;
  std::uint64_t launches_ = 0;
  std::function<void(std::string_view)> print_;
};

}  // namespace weft
