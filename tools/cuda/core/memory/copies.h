#pragma once

#include "tools/cuda/core/streams/streams.h"

namespace weft::cuda {

/// `cudaMemcpyKind`.
enum class Direction : int { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };

/// One side of a copy of several rows.
struct Rows {
  Address start;
  Bytes pitch{};
  bool is_tiled = false;
};

struct Extent {
  Bytes width;
  std::uint64_t rows = 1;

  [[nodiscard]] bool is_empty() const { return width == 0_B || rows == 0; }
  [[nodiscard]] Bytes size() const { return width * rows; }
};

/// Copies and memsets, with CUDA's checks and its rules for when they return. All of these throw
/// CallFailure.
class Copies {
 public:
  /// A copy that has passed its checks.
  struct Route {
    Strided to;
    Strided from;
    Bytes size;
    bool is_on_host;  ///< On both sides, so that no GPU takes part.
  };

  Copies(DriverLink& driver, Streams& streams) : driver_(driver), streams_(streams) {}

  /// Throws unless the rows lie within one allocation, or in pageable memory.
  void check(Rows rows, Extent extent) const { static_cast<void>(side_of(rows, extent)); }
  // These only check. The extent must not be empty.
  [[nodiscard]] Route route_of(Rows to, Rows from, Extent extent, Direction direction) const;
  [[nodiscard]] Strided target_of_fill(Rows to, Extent extent) const;

  /// Returns at once, unless the host's processor has to touch the bytes.
  void start_copy(Stream& stream, Rows to, Rows from, Extent extent, Direction direction);
  /// Returns when it has ended, unless both sides are GPU memory. Between two GPUs, it is ordered
  /// with the work in both their default streams.
  void copy(Stream& stream, Rows to, Rows from, Extent extent, Direction direction);

  /// Returns at once, whatever the memory.
  void start_fill(Stream& stream, Rows to, Extent extent, FillValue value);
  /// Waits only for memory that the host can see.
  void fill(Stream& stream, Rows to, Extent extent, FillValue value);

 private:
  struct Side {
    Strided bytes;
    std::optional<MemoryKind> kind;  ///< None if it is pageable.

    [[nodiscard]] bool is_on_host() const {
      return kind != MemoryKind::Device && kind != MemoryKind::Managed;
    }
  };

  [[nodiscard]] Side side_of(Rows rows, Extent extent) const;

  DriverLink& driver_;
  Streams& streams_;
};

}  // namespace weft::cuda
