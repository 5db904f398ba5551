#pragma once

#include "workloads/field/field_settings.h"

namespace weft::field {

/// The arrays of one launch, on the GPU.
struct Operands {
  Address a;
  Address b;
  Address c;
  Address result;
};

/// The kernel that takes a step some number of times in the way that the settings ask, on one GPU.
class FieldKernel {
 public:
  FieldKernel(Runtime& runtime, GpuId gpu, const FieldSettings& settings, Step step,
              unsigned steps);

  void launch(StreamId stream, const Operands& operands, std::uint32_t elements) const;
  [[nodiscard]] unsigned block() const { return block_; }

 private:
  [[nodiscard]] bool is_plain(Step step) const;
  [[nodiscard]] std::string name(Step step) const;
  [[nodiscard]] isa::LaunchShape shape(unsigned blocks, unsigned threads) const;
  [[nodiscard]] unsigned choose_block() const;
  [[nodiscard]] unsigned block_for_occupancy() const;

  Runtime& runtime_;
  const FieldSettings& settings_;
  unsigned steps_;
  bool is_plain_;
  KernelId kernel_;
  unsigned block_;
};

/// 64 threads below 1,000 elements, 128 below 10,000, 256 below 100,000, and else 512.
unsigned block_for_size(std::uint64_t elements);

}  // namespace weft::field
