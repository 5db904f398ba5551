// The policy that spreads lines over slices, sets, channels and banks.
#pragma once

#include <bit>
#include <cstdint>

#include "sim/core/policy.h"

namespace weft {

/// Spreads numbered items over any count of places.
///
/// Several parts ask about the same line, each its own instance, so the answer must follow from the
/// arguments alone. It is applied in stages: a line's `round` in its slice is the item that is
/// spread over that slice's sets, and likewise for channels and banks.
class AddressMapping : public Policy {
 public:
  static constexpr std::string_view kKind = "address mapping";
  static constexpr std::string_view kDefault = "hashed";

  /// No two items may have the same one.
  struct Place {
    unsigned index;       ///< Below the count of places.
    std::uint64_t round;  ///< Numbers the items that share the index, without large gaps.
  };

  [[nodiscard]] virtual Place place_of(std::uint64_t item, unsigned count) const = 0;
};

/// A mapping over a given count of places, with its answers checked.
class Interleave {
 public:
  /// Each `run` of items stays together. It must be a power of two.
  Interleave(const PolicyChoice<AddressMapping>& mapping, unsigned count, unsigned run = 1)
      : mapping_(mapping.make()), count_(count), run_bits_(std::countr_zero(run)) {}

  void resize(unsigned count) { count_ = count; }

  [[nodiscard]] AddressMapping::Place place_of(std::uint64_t item) const {
    const AddressMapping::Place place = mapping_->place_of(item >> run_bits_, count_);
    if (place.index >= count_) {
      reject_answer(AddressMapping::kKind, "gave an index beyond the count of places");
    }
    return {place.index, place.round << run_bits_ | (item & ((1U << run_bits_) - 1))};
  }

 private:
  std::unique_ptr<const AddressMapping> mapping_;
  unsigned count_;
  int run_bits_;
};

}  // namespace weft
