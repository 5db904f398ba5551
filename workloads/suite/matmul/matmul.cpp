// Each GPU has some rows of A and of the product. All read the whole of B.
#include "sim/core/schema.h"
#include "workloads/suite/common/halves.h"
#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/matmul/arguments.h"

namespace weft::suite::matmul {
namespace {

class Matmul final : public SuiteWorkload {
 public:
  Matmul()
      : SuiteWorkload({.meaning = "The side of the matrices",
                       .usual = 1024,
                       .range = {kTile, 32768},
                       .multiple_of = kTile,
                       .is_side = true,
                       .for_an_item = 52_B}) {}

  [[nodiscard]] Verdict verify() const override {
    const std::size_t side = size();
    std::vector<Expected> product(side * side);
    in_parallel(side, [&](std::size_t row) {
      for (std::size_t k = 0; k < side; ++k) {
        const double factor = host_a_[row * side + k];
        for (std::size_t column = 0; column < side; ++column) {
          product[row * side + column].add(factor * host_b_[k * side + column]);
        }
      }
    });
    return check_close(result_, product);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("{1} product of two {0} x {0} matrices", size(),
                       uses_tensor_cores_ ? "FP16" : "FP32");
  }
  [[nodiscard]] WorkDone work() const override {
    return {2 * host_a_.size() * size(), "operations"};
  }

 private:
  void describe_own(Schema& schema) override {
    schema.flag("tensor_cores", uses_tensor_cores_,
                "Multiply FP16 factors on the tensor cores, with sums in FP32");
  }

  void set_up(Team& team, Random& random) override {
    const unsigned values = size() * size();
    host_a_ = random.fractions(values);
    host_b_ = random.fractions(values);
    rows_ = team.split(size(), kTile);
    if (uses_tensor_cores_) {
      host_half_a_ = narrow_to_halves(host_a_);
      host_half_b_ = narrow_to_halves(host_b_);
      multiply_ = team.load("matmul_tensor", "matmul_tensor_tiles");
      half_a_ = team.input(host_half_a_, rows_.times(size()));
      half_b_ = team.input(host_half_b_, team.whole(values, rows_));
    } else {
      multiply_ = team.load("matmul", "matmul_tiles");
      a_ = team.input(host_a_, rows_.times(size()));
      b_ = team.input(host_b_, team.whole(values, rows_));
    }
    c_ = team.array<float>(values, rows_.times(size()));
    result_ = team.output<float>(values);
  }

  void compute(Team& team) override {
    for (const GpuId gpu : rows_.gpus()) {
      const isa::Dim3 grid{size() / kTile, rows_[gpu].count / kTile};
      if (uses_tensor_cores_) {
        team.launch(
            gpu, multiply_, {grid, {kTensorThreads}},
            HalfArguments{half_a_.on(gpu), half_b_.on(gpu), c_.on(gpu), size(), rows_[gpu].first});
      } else {
        team.launch(gpu, multiply_, {grid, {kThreadSide, kThreadSide}},
                    Arguments{a_.on(gpu), b_.on(gpu), c_.on(gpu), size(), rows_[gpu].first});
      }
    }
  }

  void collect(Team& team) override { team.collect(c_, rows_.times(size())); }

  bool uses_tensor_cores_ = false;
  std::vector<float> host_a_;
  std::vector<float> host_b_;
  std::vector<Half> host_half_a_;
  std::vector<Half> host_half_b_;
  Partition rows_;
  Kernel multiply_;
  Array<float> a_;
  Array<float> b_;
  Array<Half> half_a_;
  Array<Half> half_b_;
  Array<float> c_;
  std::span<const float> result_;
};

const Membership<Matmul> kMember("matmul", "A product of dense matrices");

}  // namespace
}  // namespace weft::suite::matmul
