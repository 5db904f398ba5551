#pragma once

#include "sim/runtime/workload.h"
#include "workloads/common/host_buffer.h"
#include "workloads/common/share.h"
#include "workloads/field/reference.h"

namespace weft::field {

/// result[i] = a[i] op b[i]. The inputs start with every pair of edge values; the rest are seeded.
class FieldWorkload final : public Workload {
 public:
  void describe(Schema& schema) override;
  void prepare(Runtime& runtime) override;
  void run(Runtime& runtime) override;
  [[nodiscard]] Verdict verify() const override;

  [[nodiscard]] std::span<const std::byte> output() const override { return result_.bytes(); }
  [[nodiscard]] std::string title() const override;
  [[nodiscard]] WorkDone work() const override { return {elements_, "elements"}; }

 private:
  enum class Layout { Aos, Soa };

  /// One GPU's elements. Host and GPU keep them in the same layout.
  struct Part {
    Share share;
    StreamId stream;
    KernelId kernel;
    Address a;
    Address b;
    Address result;
  };

  void make_parts(Runtime& runtime);
  void make_inputs();
  /// Where a limb of the share's `index`th element lies in a host buffer.
  [[nodiscard]] std::size_t offset_of(const Share& share, std::uint64_t index, unsigned limb) const;
  [[nodiscard]] Element get(const HostBuffer& buffer, const Share& share,
                            std::uint64_t index) const;
  void put(HostBuffer& buffer, const Share& share, std::uint64_t index, const Element& value) const;

  Operation operation_ = Operation::Multiply;
  Field field_ = Field::Fr;
  Layout layout_ = Layout::Aos;
  std::uint64_t elements_ = 100'000;
  unsigned block_ = 256;
  std::uint64_t seed_ = 1;
  HostMemoryKind host_memory_ = HostMemoryKind::Pinned;

  HostBuffer a_;
  HostBuffer b_;
  HostBuffer result_;
  std::vector<Part> parts_;
};

}  // namespace weft::field
