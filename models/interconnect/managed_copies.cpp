#include "models/interconnect/managed_copies.h"

namespace weft {

Payload& ManagedCopies::lend(Payload& original) {
  if (original.has_mm()) {
    original.acquire();
    return original;
  }
  Copy& copy = copies_.take();
  copy.lender = this;
  copy.original = &original;
  copy.data.resize(original.get_data_length());
  copy.enables.resize(original.get_byte_enable_length());
  copy.set_mm(this);
  copy.set_data_ptr(copy.data.data());
  copy.set_byte_enable_ptr(original.get_byte_enable_ptr() != nullptr ? copy.enables.data()
                                                                     : nullptr);
  copy.deep_copy_from(original);
  copy.acquire();
  return copy;
}

Payload& ManagedCopies::take_back(Payload& lent) {
  // It may be a copy that another port made earlier on its way.
  const auto* copy = dynamic_cast<const Copy*>(&lent);
  Payload& original = copy != nullptr && copy->lender == this ? *copy->original : lent;
  if (&original != &lent) {
    original.update_original_from(lent);
  }
  lent.release();
  return original;
}

void ManagedCopies::free(Payload* payload) {
  payload->reset();
  copies_.give_back(static_cast<Copy&>(*payload));
}

}  // namespace weft
