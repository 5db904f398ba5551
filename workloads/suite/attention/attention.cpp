// Each GPU has some of the heads, which need nothing of each other.
#include <numeric>

#include "sim/core/schema.h"
#include "workloads/suite/attention/arguments.h"
#include "workloads/suite/common/halves.h"
#include "workloads/suite/common/suite_workload.h"

namespace weft::suite::attention {
namespace {

/// Queries reach this, so that a few keys get most of the weight and a wrong score shows.
constexpr float kQueryLimit = 8;
/// The weights are rounded to FP16. This allows for two such roundings.
constexpr double kWeightTolerance = 1.0 / 1024;
/// What one token of one head takes of this computer's memory.
constexpr Bytes kForAToken = 60_B * kDepth;

/// An input, as the reference and as the kernel read it.
struct Input {
  std::vector<float> exact;
  Array<Half> halves;
};

class Attention final : public SuiteWorkload {
 public:
  Attention()
      : SuiteWorkload({.meaning = "The tokens in the sequence",
                       .usual = 1024,
                       .range = {kHalfTile, 65536},
                       .multiple_of = kHalfTile,
                       .for_an_item = kForAToken}) {}

  [[nodiscard]] Verdict verify() const override {
    std::vector<Expected> expected(result_.size());
    in_parallel(expected.size() / kDepth, [&](std::size_t query) {
      const std::size_t first_key = query / size() * size();
      const std::vector<double> weights = weights_of(query, first_key);
      for (std::size_t key = 0; key < weights.size(); ++key) {
        for (std::size_t depth = 0; depth < kDepth; ++depth) {
          expected[query * kDepth + depth].add(weights[key] *
                                               values_.exact[(first_key + key) * kDepth + depth]);
        }
      }
    });
    return check_close(result_, expected, kWeightTolerance);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("FP16 {}attention over {} tokens, with {} x {} features",
                       is_causal_ ? "causal " : "", size(), heads_, kDepth);
  }
  [[nodiscard]] WorkDone work() const override {
    const std::uint64_t tokens = size();
    const std::uint64_t pairs = is_causal_ ? tokens * (tokens + 1) / 2 : tokens * tokens;
    return {pairs * heads_ * 4 * kDepth, "operations"};
  }

 private:
  void describe_own(Schema& schema) override {
    schema.number("heads", heads_, {1, 256}, "Each has 64 features, and lies on one GPU");
    schema.flag("causal", is_causal_, "A token attends only to itself and to earlier ones");
  }

  void set_up(Team& team, Random& random) override {
    require_host_memory(kForAToken * size() * heads_);
    const unsigned count = heads_ * size() * kDepth;
    own_heads_ = team.split(heads_);
    const auto make_input = [&](float limit) {
      Input input{Random::many(count, [&] { return random.fraction() * limit; }), {}};
      input.halves = team.input(narrow_to_halves(input.exact, limit), own_items());
      return input;
    };
    attend_ = team.load("attention", is_causal_ ? "attention_causal" : "attention_full");
    queries_ = make_input(kQueryLimit);
    keys_ = make_input(1);
    values_ = make_input(1);
    results_ = team.array<float>(count, own_items());
    result_ = team.output<float>(count);
  }

  void compute(Team& team) override {
    for (const GpuId gpu : own_heads_.gpus()) {
      team.launch(gpu, attend_, {{own_heads_[gpu].count, size() / kHalfTile}, {kTensorThreads}},
                  Arguments{queries_.halves.on(gpu), keys_.halves.on(gpu), values_.halves.on(gpu),
                            results_.on(gpu), size(), own_heads_[gpu].first});
    }
  }

  void collect(Team& team) override { team.collect(results_, own_items()); }

  [[nodiscard]] Partition own_items() const { return own_heads_.times(size() * kDepth); }

  /// The softmax of a query's scores. None is above 64, so their powers need no shift.
  [[nodiscard]] std::vector<double> weights_of(std::size_t query, std::size_t first_key) const {
    std::vector<double> weights(is_causal_ ? query - first_key + 1 : size());
    const float* const features = &queries_.exact[query * kDepth];
    double total = 0;
    for (std::size_t key = 0; key < weights.size(); ++key) {
      // Each term has at most 21 bits, and so is exact.
      const double product = std::transform_reduce(features, features + kDepth,
                                                   &keys_.exact[(first_key + key) * kDepth], 0.0);
      total += weights[key] = std::exp(product * kScale);
    }
    for (double& weight : weights) {
      weight /= total;
    }
    return weights;
  }

  unsigned heads_ = 16;
  bool is_causal_ = false;
  Partition own_heads_;
  Kernel attend_;
  Input queries_;
  Input keys_;
  Input values_;
  Array<float> results_;
  std::span<const float> result_;
};

const Membership<Attention> kMember("attention", "Fused attention on the tensor cores");

}  // namespace
}  // namespace weft::suite::attention
