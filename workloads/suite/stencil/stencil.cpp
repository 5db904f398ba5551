// Each GPU has a band of rows, and swaps its first and last with its neighbours in each iteration.
// The grid's border keeps its values.
#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/stencil/arguments.h"

namespace weft::suite::stencil {
namespace {

class Stencil final : public SuiteWorkload {
 public:
  Stencil()
      : SuiteWorkload({.meaning = "The side of the grid",
                       .usual = 3072,
                       .range = {3, 32768},
                       .is_side = true,
                       .for_an_item = 56_B}) {}

  [[nodiscard]] Verdict verify() const override {
    const std::size_t side = size();
    std::vector<double> values(host_grid_.begin(), host_grid_.end());
    std::vector<double> next = values;
    for (unsigned iteration = 0; iteration < iterations_; ++iteration) {
      in_parallel(side - 2, [&](std::size_t above) {
        const std::size_t row = above + 1;
        for (std::size_t at = row * side + 1; at + 1 < (row + 1) * side; ++at) {
          next[at] = 0.2F * (values[at - side] + values[at - 1] + values[at] + values[at + 1] +
                             values[at + side]);
        }
      });
      std::swap(values, next);
    }
    // No value is ever above 1.
    std::vector<Expected> expected(values.size());
    std::ranges::transform(values, expected.begin(), [](double value) {
      return Expected{value, 1};
    });
    return check_close(result_, expected);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("Five-point stencil on {0} x {0} values, {1} iterations", size(),
                       iterations_);
  }
  [[nodiscard]] WorkDone work() const override {
    return {host_grid_.size() * iterations_, "values"};
  }

 private:
  void describe_own(Schema& schema) override {
    schema.number("iterations", iterations_, {1, 100'000}, "Of Jacobi's method");
  }

  void set_up(Team& team, Random& random) override {
    host_grid_ = random.fractions(std::size_t{size()} * size());
    rows_ = team.split(size());
    step_ = team.load("stencil", "stencil_step");
    const Partition held = rows_.widened(1, 1, size()).times(size());
    grids_ = {team.input(host_grid_, held), team.input(host_grid_, held)};
    result_ = team.output<float>(size() * size());
  }

  void compute(Team& team) override {
    for (unsigned iteration = 0; iteration < iterations_; ++iteration) {
      const Array<float>& from = grids_.at(iteration % 2);
      if (iteration != 0) {
        team.exchange(from, edge_rows());
      }
      for (const GpuId gpu : rows_.gpus()) {
        const unsigned first = std::max(rows_[gpu].first, 1U);
        const Slice inner{first, std::min(rows_[gpu].end(), size() - 1) - first};
        team.launch(
            gpu, step_,
            {{divide_up(size(), kThreads), divide_up(inner.count, kRowsInBlock)}, {kThreads}},
            Arguments{from.on(gpu), grids_.at(1 - iteration % 2).on(gpu), inner, size()});
      }
    }
  }

  [[nodiscard]] std::vector<Transfer> edge_rows() const {
    const std::vector<GpuId> gpus = rows_.gpus();
    std::vector<Transfer> transfers;
    for (std::size_t lower = 1; lower < gpus.size(); ++lower) {
      const unsigned row = rows_[gpus[lower]].first;
      transfers.push_back({gpus[lower - 1], gpus[lower], {{(row - 1) * size(), size()}}});
      transfers.push_back({gpus[lower], gpus[lower - 1], {{row * size(), size()}}});
    }
    return transfers;
  }

  void collect(Team& team) override {
    team.collect(grids_.at(iterations_ % 2), rows_.times(size()));
  }

  unsigned iterations_ = 3;
  std::vector<float> host_grid_;
  Partition rows_;
  Kernel step_;
  std::array<Array<float>, 2> grids_;
  std::span<const float> result_;
};

const Membership<Stencil> kMember("stencil", "Jacobi iterations of a five-point stencil");

}  // namespace
}  // namespace weft::suite::stencil
