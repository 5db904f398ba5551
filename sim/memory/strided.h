#pragma once

#include <algorithm>
#include <cstring>

#include "sim/memory/address.h"
#include "sim/memory/tiles.h"

namespace weft {

/// One side of a copy: bytes in rows of `width` that start `pitch` apart, or all in one row.
class Strided {
 public:
  Strided() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): an address is the start of one endless row.
  Strided(Address start) : start_(start) {}
  Strided(Address start, Bytes width, Bytes pitch)
      : start_(start), width_(width == pitch ? Bytes::never() : width), pitch_(pitch) {}
  /// Rows of a CUDA array, which starts at a multiple of a tile's size.
  static Strided in_tiles(Address corner, Bytes width, Bytes pitch) {
    Strided side{corner, width, pitch};
    side.width_ = width;
    side.is_tiled_ = true;
    return side;
  }

  [[nodiscard]] bool is_tiled() const { return is_tiled_; }
  [[nodiscard]] Address start() const { return at(0_B); }
  [[nodiscard]] bool has_gaps() const { return width_ != Bytes::never(); }
  [[nodiscard]] Bytes width() const { return width_; }
  [[nodiscard]] Bytes pitch() const { return pitch_; }

  /// Where a byte lies, counting only the bytes within rows.
  [[nodiscard]] Address at(Bytes offset) const {
    const std::uint64_t index = (skipped_ + offset).count();
    if (is_tiled_) {
      const std::uint64_t corner = start_.value();
      return Address{corner - corner % tiles::kBytes +
                     tiles::offset_of(column_in_tiles(offset),
                                      tiles::row_at(corner) + index / width_.count(),
                                      pitch_.count())};
    }
    return start_ + pitch_ * (index / width_.count()) + Bytes{index % width_.count()};
  }
  /// How many bytes follow each other from there on.
  [[nodiscard]] Bytes run_at(Bytes offset) const {
    const Bytes of_row = width_ - Bytes{(skipped_ + offset).count() % width_.count()};
    return is_tiled_ ? std::min(of_row, Bytes{tiles::kRun - column_in_tiles(offset) % tiles::kRun})
                     : of_row;
  }
  /// Of tiles: how many bytes are left in the band of rows.
  [[nodiscard]] Bytes band_at(Bytes offset) const {
    const std::uint64_t index = (skipped_ + offset).count();
    const std::uint64_t row = tiles::row_at(start_.value()) + index / width_.count();
    return width_ * (tiles::kRows - row % tiles::kRows) - Bytes{index % width_.count()};
  }
  /// From the start to the end of the first `size` bytes, gaps included.
  [[nodiscard]] Bytes reach(Bytes size) const { return at(size - 1_B) - start() + 1_B; }

  /// The same rows, with another start.
  [[nodiscard]] Strided moved_to(Address start) const {
    Strided moved = *this;
    moved.start_ = start;
    return moved;
  }
  friend Strided operator+(Strided side, Bytes offset) {
    side.skipped_ += offset;
    return side;
  }

 private:
  [[nodiscard]] std::uint64_t column_in_tiles(Bytes offset) const {
    return tiles::column_at(start_.value()) + (skipped_ + offset).count() % width_.count();
  }

  Address start_;
  Bytes width_ = Bytes::never();
  Bytes pitch_;
  Bytes skipped_;
  bool is_tiled_ = false;
};

inline Location allocated_on(const Strided& side) { return allocated_on(side.start()); }
inline bool is_gpu_address(const Strided& side) { return is_gpu_address(side.start()); }

/// Calls `move(to, from, size)` for each piece of a copy that has no gap on either side.
template <class Move>
void for_each_run(const Strided& to, const Strided& from, Bytes size, Move move) {
  for (Bytes done; done < size;) {
    const Bytes run = std::min({size - done, to.run_at(done), from.run_at(done)});
    move(to.at(done), from.at(done), run);
    done += run;
  }
}

}  // namespace weft
