// How the elements are cut into batches, and how a batch lies in memory.
#pragma once

#include "workloads/common/share.h"
#include "workloads/field/field_settings.h"

namespace weft::field {

constexpr Bytes kElementSize{sizeof(Element)};

/// One GPU's elements, in batches of one size, of which the last may be smaller.
struct Batches {
  Share share;
  std::uint64_t size = 1;

  /// For a GPU with this much memory.
  static Batches of(const Share& share, const FieldSettings& settings, Bytes memory);

  [[nodiscard]] std::uint64_t count() const { return divide_up(share.count, size); }
  [[nodiscard]] Share at(std::uint64_t index) const {
    return {share.first + index * size, std::min(size, share.count - index * size)};
  }
};

/// An operand or the result on the host. Each batch is laid out by itself, as the GPU wants it, so
/// that one copy moves it.
class ElementArray {
 public:
  ElementArray(Layout layout, Access access);

  [[nodiscard]] Element get(const Share& batch, std::uint64_t index) const;
  void put(const Share& batch, std::uint64_t index, const Element& value) const;
  [[nodiscard]] Address start_of(const Share& batch) const {
    return buffer.at(kElementSize * batch.first);
  }

  HostBuffer buffer;

 private:
  [[nodiscard]] std::uint32_t& limb_of(const Share& batch, std::uint64_t index,
                                       unsigned limb) const;

  unsigned log_run_;  ///< Of the limbs of an element that lie together.
};

/// a, b and perhaps c, and then the result.
using HostArrays = std::vector<ElementArray>;

}  // namespace weft::field
