// The primitives of the trace format: variable-length numbers in a byte string.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "sim/core/error.h"
#include "sim/os/prefetch.h"

namespace weft::trace {

using FrameOffset = std::uint64_t;

constexpr std::size_t kLongestNumber = 10;

/// Contents that no recorder writes. Whoever knows the file adds its name.
class Damaged : public std::runtime_error {
 public:
  explicit Damaged(const std::string& problem, std::optional<FrameOffset> frame = {})
      : runtime_error(problem), frame_(frame) {}

  [[nodiscard]] std::optional<FrameOffset> frame() const { return frame_; }

 private:
  std::optional<FrameOffset> frame_;
};

class Encoder {
 public:
  /// Seven bits a byte, lowest first.
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
      bytes_ += static_cast<char>(value | 0x80);
    }
    bytes_ += static_cast<char>(value);
  }

  /// `value - base`, folded so that a small step back is as short as a small step forward.
  void difference(std::uint64_t value, std::uint64_t base) {
    const std::uint64_t step = value - base;
    number(step << 1 ^ (0 - (step >> 63)));
  }

  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }

  void append(const Encoder& other) { bytes_ += other.bytes_; }
  /// Takes what another encoder has written.
  void append(std::string_view encoded) { bytes_ += encoded; }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  void clear() { bytes_.clear(); }

 private:
  std::string bytes_;
};

/// Reads what an Encoder wrote. Throws Damaged.
class Decoder {
 public:
  Decoder() = default;
  explicit Decoder(std::string bytes, FrameOffset frame = 0)
      : bytes_(std::move(bytes)), frame_(frame) {}

  std::uint64_t number() {
    if (!at_end() && static_cast<std::uint8_t>(bytes_[position_]) < 0x80) {
      return static_cast<std::uint8_t>(bytes_[position_++]);
    }
    return long_number();
  }

  std::uint64_t below(std::uint64_t limit) {
    const std::uint64_t value = number();
    if (value >= limit) {
      throw damaged("a number is out of range");
    }
    return value;
  }

  std::uint32_t word() { return static_cast<std::uint32_t>(below(std::uint64_t{1} << 32)); }

  /// The length of a list, each of whose items takes at least a byte.
  std::size_t count() {
    const std::uint64_t value = number();
    if (value > bytes_.size() - position_) {
      throw damaged("a list is cut short");
    }
    return value;
  }

  std::uint64_t difference(std::uint64_t base) {
    const std::uint64_t folded = number();
    return base + (folded >> 1 ^ (0 - (folded & 1)));
  }

  std::string text() { return std::string(view()); }

  /// The same without a copy. It is valid until the decoder is extended.
  std::string_view view() {
    const std::size_t length = count();
    position_ += length;
    return {bytes_.data() + position_ - length, length};
  }

  /// Forgets what has been read, and adds to the rest.
  void extend(std::string_view more) {
    std::string joined;
    joined.reserve(left() + more.size());
    bytes_ = std::move(joined.append(bytes_, std::exchange(position_, 0)).append(more));
  }

  /// For one of thousands of decoders that take turns, which the processor cannot follow.
  void prefetch() const {
    prefetch_line(bytes_.data() + std::min(position_ + 64, bytes_.size()));
    prefetch_line(bytes_.data() + std::min(position_ + 128, bytes_.size()));
  }

  [[nodiscard]] std::size_t left() const { return bytes_.size() - position_; }
  [[nodiscard]] bool at_end() const { return position_ == bytes_.size(); }
  [[nodiscard]] Damaged damaged(const std::string& problem) const {
    return Damaged(problem, frame_);
  }

 private:
  std::uint64_t long_number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !at_end(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes_[position_++]);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) {
        return value;
      }
    }
    throw damaged("a record is cut short");
  }

  std::string bytes_;
  FrameOffset frame_ = 0;
  std::size_t position_ = 0;
};

}  // namespace weft::trace
