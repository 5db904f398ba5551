// Each GPU filters a band of the image, and reads the first rows of the next one's.
#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/conv/arguments.h"

namespace weft::suite::conv {
namespace {

class Conv final : public SuiteWorkload {
 public:
  Conv()
      : SuiteWorkload({.meaning = "The side of the filtered image",
                       .usual = 3072,
                       .range = {kTile, 32768},
                       .multiple_of = kTile,
                       .is_side = true,
                       .for_an_item = 40_B}) {}

  [[nodiscard]] Verdict verify() const override {
    std::vector<Expected> expected(std::size_t{size()} * size());
    in_parallel(expected.size(), [&](std::size_t index) {
      const float* corner = &host_image_[index / size() * image_side() + index % size()];
      for (std::size_t y = 0; y < kFilterSide; ++y) {
        for (std::size_t x = 0; x < kFilterSide; ++x) {
          expected[index].add(double{filter_[y][x]} * corner[y * image_side() + x]);
        }
      }
    });
    return check_close(result_, expected);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("{0} x {0} convolution of {1} x {1} pixels", kFilterSide, size());
  }
  [[nodiscard]] WorkDone work() const override { return {result_.size(), "pixels"}; }

 private:
  [[nodiscard]] unsigned image_side() const { return size() + kMargin; }

  void set_up(Team& team, Random& random) override {
    host_image_ = random.fractions(std::size_t{image_side()} * image_side());
    for (auto& row : filter_) {
      std::ranges::generate(row, [&] { return random.fraction(); });
    }
    rows_ = team.split(size(), kTile);
    kernel_ = team.load("conv", "conv_filter");
    image_ = team.input(host_image_, rows_.widened(0, kMargin, image_side()).times(image_side()));
    filtered_ = team.array<float>(size() * size(), rows_.times(size()));
    result_ = team.output<float>(size() * size());
  }

  void compute(Team& team) override {
    for (const GpuId gpu : rows_.gpus()) {
      team.launch(gpu, kernel_, {{size() / kTile, rows_[gpu].count / kTile}, {kTile, kThreadRows}},
                  Arguments{image_.on(gpu), filtered_.on(gpu), size(), rows_[gpu].first, filter_});
    }
  }

  void collect(Team& team) override { team.collect(filtered_, rows_.times(size())); }

  std::vector<float> host_image_;
  Filter filter_{};
  Partition rows_;
  Kernel kernel_;
  Array<float> image_;
  Array<float> filtered_;
  std::span<const float> result_;
};

const Membership<Conv> kMember("conv", "A two-dimensional convolution");

}  // namespace
}  // namespace weft::suite::conv
