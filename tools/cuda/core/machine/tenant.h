#pragma once

#include "tools/cuda/core/machine/held_machine.h"

namespace weft::cuda {

/// One process's part of the machine: its driver, and what it needs besides.
///
/// It lives where the machine does. All arguments and results here can be sent to another process.
class Tenant {
 public:
  struct HeapUse {
    Allocation memory;
    std::uint64_t requests;
  };
  struct Energy {
    std::optional<Time> duration;  ///< None without timing.
    std::array<double, kMaxGpus> joules{};
  };

  /// For the process that holds the machine, or with `distant` for another. All must outlive it.
  Tenant(HeldMachine& held, pid_t process, HostProcess& host, DistantProcess* distant);

  HeldMachine& held() { return held_; }
  Driver& driver() { return driver_; }

  // Code
  isa::Listing load_code(std::string_view module, unsigned architecture,
                         std::vector<std::byte> cubin);
  unsigned barriers_of(std::string_view module, unsigned architecture, std::string_view kernel);
  void launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
              const std::vector<std::vector<std::byte>>& arguments, const LaunchOptions& options);
  void prepare_heap(KernelId kernel, const LaunchOptions& options) {
    driver_.heap_for(kernel, options);
  }
  [[nodiscard]] std::optional<HeapUse> heap_of(GpuId gpu) const;

  // Memory
  Address allocate(MemoryKind kind, GpuId gpu, Bytes size);
  void pin(const Allocation& pages) {
    driver_.pin({pages.start.host_pointer(), pages.size.count()});
  }
  /// Takes a hold on a GPU's memory that a process has offered, unless that is gone.
  std::optional<Allocation> open_offer(ShareId name);
  void set_hold(Address multicast, bool holds) {
    held_.shared().set_hold(multicast, process_, holds);
  }
  /// As on a card, managed pages count as used, though they would leave for an allocation.
  Bytes unused_on(GpuId gpu);
  [[nodiscard]] std::optional<MappedRange> mapping_at(Address address) const;

  // Time
  /// Lets the machine catch up with a sleep. Returns how much of that was skipped.
  Time sleep_until(Time end);
  /// Returns the present, from which the process sleeps for so long.
  Time begin_sleep(clocks::Duration length);
  /// One short step, for a process that waits outside any call. Returns whether to give that up.
  bool run_for_wait(bool is_first);
  /// The same for one that is silent, whose clock runs by itself.
  void run_in_silence();
  void mark(std::string_view range, bool opens);

  // Its end
  /// For a finding. Empty if all its work has ended.
  [[nodiscard]] std::string unfinished_work();
  /// Lets that go on for a little, as on a card.
  void run_on_after_exit();
  /// Whether even the copies that nobody has to wait for have ended.
  [[nodiscard]] bool is_idle() const;

  [[nodiscard]] Energy energy() const;
  /// Whether a pending kernel reads the host's memory in a way that is meant to see its writes.
  [[nodiscard]] bool is_watched() const {
    return held_.standstills().shares_memory() && held_.pending().may_watch_host();
  }

 private:
  HeldMachine& held_;
  pid_t process_;
  std::unique_ptr<CodeLibrary> own_library_;
  std::unique_ptr<Driver> own_driver_;
  CodeLibrary& library_;
  Driver& driver_;
  std::map<std::pair<std::string, unsigned>, std::shared_ptr<CubinModule>> modules_;
};

}  // namespace weft::cuda
