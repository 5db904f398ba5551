// One address space for the whole machine, as with CUDA's unified addressing.
#pragma once

#include <cstddef>
#include <optional>

#include "sim/core/units.h"

namespace weft {

enum class GpuId : unsigned {};

/// The number behind an identifier.
template <class Id>
constexpr unsigned index_of(Id id) {
  return static_cast<unsigned>(id);
}

/// An address in a GPU's memory, or a pointer of this process.
class Address {
 public:
  constexpr Address() = default;
  constexpr explicit Address(std::uint64_t value) : value_(value) {}

  static Address of(const void* host_pointer) {
    return Address{reinterpret_cast<std::uintptr_t>(host_pointer)};
  }

  [[nodiscard]] constexpr std::uint64_t value() const { return value_; }
  [[nodiscard]] std::byte* host_pointer() const {
    return reinterpret_cast<std::byte*>(value_);  // NOLINT(performance-no-int-to-ptr)
  }

  friend constexpr Address operator+(Address address, Bytes offset) {
    return Address{address.value_ + offset.count()};
  }
  friend constexpr Bytes operator-(Address a, Address b) { return Bytes{a.value_ - b.value_}; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison.
  friend constexpr auto operator<=>(const Address&, const Address&) = default;

 private:
  std::uint64_t value_ = 0;
};

constexpr unsigned kMaxGpus = 64;

// Each simulated GPU has a window of addresses, in a range where Linux maps nothing unasked.
// The window starts with the GPU's memory. Threads' local memory lies above the largest one.
constexpr Address kFirstGpuWindow{0x2000'0000'0000};
constexpr Bytes kGpuWindowSize = 512_GiB;
constexpr Bytes kMaxGpuMemory = 384_GiB;

constexpr Address window_of(GpuId gpu) { return kFirstGpuWindow + kGpuWindowSize * index_of(gpu); }

/// Where kernels' accesses to mapped host memory go. The process's own pointers would make cache
/// sets, and so times, differ from run to run.
constexpr Address kHostWindow = window_of(GpuId{kMaxGpus});

/// Where the devices lie that a user's own `sc_main` attaches to the fabric.
constexpr Address kDeviceWindow{kFirstGpuWindow.value() - 2 * kGpuWindowSize.count()};

constexpr bool is_device_address(Address address) {
  return address >= kDeviceWindow && address < kDeviceWindow + kGpuWindowSize;
}

// Where this process maps the managed and the pinned memory that a program gets. Kernels compute
// with these pointers, so their bits count in the energy, which is to be the same in every run.
constexpr Address kManagedPointers{0x1800'0000'0000};
constexpr Address kPinnedPointers{0x1900'0000'0000};
constexpr Bytes kPinnedPointersSize = 4096_GiB;

/// The addresses that a program reserves, to map memory at them as it likes.
constexpr Address kReservedPointers{0x1a00'0000'0000};
constexpr Bytes kReservedPointersSize = 4096_GiB;

constexpr bool is_reserved_pointer(Address address) {
  return address - kReservedPointers < kReservedPointersSize;
}

/// Where kernels' accesses go that reach the memories of several GPUs at once.
constexpr Address kMulticastWindow{kFirstGpuWindow.value() - kGpuWindowSize.count()};

constexpr bool is_multicast(Address address) { return address - kMulticastWindow < kGpuWindowSize; }

/// An atomic maximum at an address with this bit set goes to the wait unit instead.
constexpr std::uint64_t kWaitBit = std::uint64_t{1} << 62;

constexpr Bytes offset_in_window(Address address) {
  return Bytes{address.value() % kGpuWindowSize.count()};
}

// Managed memory has the same place at the top of every GPU's window, and the same bytes behind it.
constexpr Bytes kManagedSize = 64_GiB;
constexpr Bytes kManagedStart = kGpuWindowSize - kManagedSize;
/// Where all kernels find it.
constexpr Address kManagedMemory = kFirstGpuWindow + kManagedStart;
/// The same window for the host, through which the fabric reaches the pages that lie there.
constexpr Address kHostFrames{kDeviceWindow.value() - 2 * kGpuWindowSize.count()};

/// A GPU's middle size of pages, and what the host's touches are seen in.
constexpr Bytes kGpuPage = 64_KiB;
/// The largest page. The driver deals with the pages of one such block at a time.
constexpr Bytes kPageBlock = 2_MiB;
/// The smallest page, and the unit in which the host's memory, or a device, is mapped.
constexpr Bytes kHostPage = 4_KiB;

constexpr Address round_down(Address address, Bytes unit) {
  return Address{address.value() - address.value() % unit.count()};
}

/// A GPU, as a place that has memory. None stands for the host's side of the fabric.
using Location = std::optional<GpuId>;

/// Whose memory has an address. For a page that can move, that holds of its frames, but not of its
/// name: see AddressSpace.
constexpr Location allocated_on(Address address) {
  const std::uint64_t window = (address - kFirstGpuWindow).count() / kGpuWindowSize.count();
  return window < kMaxGpus ? std::optional{static_cast<GpuId>(window)} : std::nullopt;
}

constexpr bool is_gpu_address(Address address) { return allocated_on(address).has_value(); }

}  // namespace weft
