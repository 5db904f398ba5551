#pragma once

#include "models/critical_path/path_finder.h"

namespace weft::test {

/// The same suspects for all work, and at first none.
class FakeSuspects final : public SuspectSource {
 public:
  const Suspects& of_kernel(GpuId) override { return all; }
  const Suspects& of_copy(std::optional<GpuId>, std::optional<GpuId>) override { return all; }
  const Suspects& of_migration(std::optional<GpuId>) override { return all; }

  Suspects all;
};

}  // namespace weft::test
