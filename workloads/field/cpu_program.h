#pragma once

#include "workloads/field/batches.h"

namespace weft::field {

/// Fills the result in native code. The arrays hold whole elements, one after another.
void compute_on_cpu(const FieldSettings& settings, const HostArrays& host);

}  // namespace weft::field
