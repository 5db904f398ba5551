// Each GPU filters a run of the samples, and reads a little of the next one's.
#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/fir/arguments.h"

namespace weft::suite::fir {
namespace {

class Fir final : public SuiteWorkload {
 public:
  Fir()
      : SuiteWorkload({.meaning = "Samples",
                       .usual = 1U << 23,
                       .range = {4, 1U << 30},
                       .multiple_of = 4,
                       .for_an_item = 40_B}) {}

  void validate() const override {
    SuiteWorkload::validate();
    if (taps_ % 4 != 0) {
      throw SettingError(
          "taps", fmt::format("{} is not a multiple of 4; use {}", taps_, round_up(taps_, 4U)));
    }
  }

  [[nodiscard]] Verdict verify() const override {
    std::vector<Expected> expected(size());
    in_parallel(size(), [&](std::size_t sample) {
      for (std::size_t tap = 0; tap < taps_; ++tap) {
        expected[sample].add(double{host_coefficients_[tap]} * host_signal_[sample + tap]);
      }
    });
    return check_close(result_, expected);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("FIR filter of {} taps, {} samples", taps_, size());
  }
  [[nodiscard]] WorkDone work() const override { return {size(), "samples"}; }

 private:
  void describe_own(Schema& schema) override {
    schema.number("taps", taps_, {4, kMostTaps}, "Of the filter; a multiple of 4");
  }

  void set_up(Team& team, Random& random) override {
    host_signal_ = random.fractions(size() + taps_);
    host_coefficients_ = random.fractions(taps_);
    samples_ = team.split(size(), kWarp);
    filter_ = team.load("fir", "fir_filter");
    signal_ = team.input(host_signal_, samples_.widened(0, taps_, size() + taps_));
    coefficients_ = team.input(host_coefficients_, team.whole(taps_, samples_));
    filtered_ = team.array<float>(size(), samples_);
    result_ = team.output<float>(size());
  }

  void compute(Team& team) override {
    for (const GpuId gpu : samples_.gpus()) {
      team.launch(gpu, filter_, {{divide_up(samples_[gpu].count, kSamplesInBlock)}, {kThreads}},
                  Arguments{signal_.on(gpu), coefficients_.on(gpu), filtered_.on(gpu),
                            samples_[gpu], taps_});
    }
  }

  void collect(Team& team) override { team.collect(filtered_, samples_); }

  unsigned taps_ = 64;
  std::vector<float> host_signal_;
  std::vector<float> host_coefficients_;
  Partition samples_;
  Kernel filter_;
  Array<float> signal_;
  Array<float> coefficients_;
  Array<float> filtered_;
  std::span<const float> result_;
};

const Membership<Fir> kMember("fir", "A finite impulse response filter");

}  // namespace
}  // namespace weft::suite::fir
