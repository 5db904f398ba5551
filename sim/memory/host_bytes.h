// The host's own memory, which may be that of another process.
#pragma once

#include <span>

#include "sim/memory/line.h"
#include "sim/memory/strided.h"

namespace weft {

/// Linux leaves a pointer's upper bits free. For another process's, they hold the number under
/// which this one has its /proc/PID/mem open, which is never that of the standard input.
constexpr unsigned kPointerBits = 48;

constexpr Address in_process(int memory_file, Address pointer) {
  return Address{pointer.value() | static_cast<std::uint64_t>(memory_file) << kPointerBits};
}

constexpr bool is_in_other_process(Address address) { return address.value() >> kPointerBits != 0; }

// A process that has ended reads as zeros, and ignores writes.
void read_from_host(Address from, std::span<std::byte> bytes);
void write_to_host(Address to, std::span<const std::byte> bytes);
void copy_on_host(const Strided& to, const Strided& from, Bytes size);

/// A line's worth of another process's memory, for code that works on bytes in place.
class BorrowedLine {
 public:
  /// `there` only says where they lie, and is not touched.
  explicit BorrowedLine(std::span<std::byte> there);

  std::span<std::byte> bytes() { return std::span{copy_}.first(size_); }
  /// Only these, since the process may have changed the others meanwhile.
  void give_back(const ByteMask& written) const;

 private:
  Address start_;
  unsigned size_;
  alignas(16) LineData copy_{};
};

}  // namespace weft
