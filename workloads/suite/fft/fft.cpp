// Each GPU transforms its rows, gets its columns from all others, and transforms those. The
// spectrum is left transposed, which saves a second exchange.
#include <complex>
#include <numbers>

#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/common/transposition.h"
#include "workloads/suite/fft/arguments.h"

namespace weft::suite::fft {
namespace {

using Exact = std::complex<double>;

Exact root_of_unity(std::size_t power, std::size_t order) {
  return std::polar(
      1.0, -2 * std::numbers::pi * static_cast<double>(power) / static_cast<double>(order));
}

/// By halves, which shares no method with the kernel. `roots` are those of the whole transform.
void transform(const Exact* from, std::size_t step, std::span<Exact> to,
               const std::vector<Exact>& roots) {
  const std::size_t half = to.size() / 2;
  if (half == 0) {
    to[0] = *from;
    return;
  }
  transform(from, 2 * step, to.first(half), roots);
  transform(from + step, 2 * step, to.last(half), roots);
  for (std::size_t k = 0; k < half; ++k) {
    const Exact turned = to[half + k] * roots[k * roots.size() / to.size()];
    to[half + k] = to[k] - turned;
    to[k] += turned;
  }
}

class Fft final : public SuiteWorkload {
 public:
  Fft()
      : SuiteWorkload({.meaning = "The side of the matrix",
                       .usual = 2048,
                       .range = {kTileSide, kLongestRow},
                       .is_power_of_two = true,
                       .is_side = true,
                       .for_an_item = 128_B}) {}

  [[nodiscard]] Verdict verify() const override {
    const std::size_t side = size();
    std::vector<Exact> values(host_matrix_.size());
    std::ranges::transform(host_matrix_, values.begin(), [](Complex z) {
      return Exact{z.real, z.imaginary};
    });
    std::vector<Exact> by_rows(values.size());
    in_parallel(side, [&](std::size_t row) {
      transform(&values[row * side], 1, std::span{by_rows}.subspan(row * side, side), exact_roots_);
    });
    in_parallel(side, [&](std::size_t column) {
      transform(&by_rows[column], side, std::span{values}.subspan(column * side, side),
                exact_roots_);
    });
    std::vector<double> parts;
    for (const Exact value : values) {
      parts.insert(parts.end(), {value.real(), value.imag()});
    }
    return check_close(result_, with_common_magnitude(parts));
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("2D FFT of {0} x {0} complex values", size());
  }
  [[nodiscard]] WorkDone work() const override { return {host_matrix_.size(), "values"}; }

 private:
  void set_up(Team& team, Random& random) override {
    const unsigned values = size() * size();
    host_matrix_ = Random::many(values, [&] {
      return Complex{random.fraction(), random.fraction()};
    });
    std::vector<Complex> roots;
    for (unsigned power = 0; power < size(); ++power) {
      const Exact root = exact_roots_.emplace_back(root_of_unity(power, size()));
      roots.push_back({static_cast<float>(root.real()), static_cast<float>(root.imag())});
    }
    rows_ = team.split(size(), kTileSide);
    transform_ = team.load("fft", "fft_rows");
    transpose_ = team.load("fft", "fft_transpose");
    roots_ = team.input(roots, team.whole(size(), rows_));
    matrix_ = team.input(host_matrix_, team.whole(values, rows_), rows_.times(size()));
    spectrum_ = team.array<Complex>(values, rows_.times(size()));
    result_ = team.output<float>(2 * values);
  }

  void compute(Team& team) override {
    transform_rows(team, matrix_);
    transpose_across(team, transpose_, matrix_, spectrum_, rows_, size());
    transform_rows(team, spectrum_);
  }

  void transform_rows(Team& team, const Array<Complex>& matrix) const {
    const Bytes shared = Bytes{sizeof(Complex)} * (size() + size() / 16);
    for (const GpuId gpu : rows_.gpus()) {
      team.launch(gpu, transform_, {{rows_[gpu].count}, {size() / 4}, shared},
                  Arguments{matrix.on(gpu), roots_.on(gpu), size(), rows_[gpu].first});
    }
  }

  void collect(Team& team) override { team.collect(spectrum_, rows_.times(size())); }

  std::vector<Complex> host_matrix_;
  std::vector<Exact> exact_roots_;
  Partition rows_;
  Kernel transform_;
  Kernel transpose_;
  Array<Complex> roots_;
  Array<Complex> matrix_;
  Array<Complex> spectrum_;
  std::span<const float> result_;
};

const Membership<Fft> kMember("fft", "A two-dimensional fast Fourier transform");

}  // namespace
}  // namespace weft::suite::fft
