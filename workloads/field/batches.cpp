#include "workloads/field/batches.h"

#include <bit>

namespace weft::field {

Batches Batches::of(const Share& share, const FieldSettings& settings, Bytes memory) {
  if (settings.transfer == Transfer::PerElement) {
    return {share, 1};
  }
  if (settings.batch != 0) {
    return {share, std::min<std::uint64_t>(settings.batch, share.count)};
  }
  // An eighth is left for the driver, a display and the allocations' alignment.
  const Bytes for_each_element = kElementSize * (settings.operands() + 1) * settings.streams;
  const std::uint64_t fitting = memory.count() / 8 * 7 / for_each_element.count();
  return {share, std::min(divide_up<std::uint64_t>(share.count, settings.streams),
                          std::clamp<std::uint64_t>(fitting, 1, kLargestBatch))};
}

ElementArray::ElementArray(Layout layout, Access access) {
  const unsigned piece = access == Access::Uint4 ? 4 : 1;
  log_run_ = static_cast<unsigned>(std::countr_zero(layout == Layout::Aos ? kLimbs : piece));
}

Element ElementArray::get(const Share& batch, std::uint64_t index) const {
  Element value{};
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    value[limb] = limb_of(batch, index, limb);
  }
  return value;
}

void ElementArray::put(const Share& batch, std::uint64_t index, const Element& value) const {
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    limb_of(batch, index, limb) = value[limb];
  }
}

std::uint32_t& ElementArray::limb_of(const Share& batch, std::uint64_t index, unsigned limb) const {
  const std::uint64_t run = (limb >> log_run_) * batch.count + index;
  const unsigned within_run = limb & ((1U << log_run_) - 1);
  return buffer.items<std::uint32_t>()[batch.first * kLimbs + (run << log_run_) + within_run];
}

}  // namespace weft::field
