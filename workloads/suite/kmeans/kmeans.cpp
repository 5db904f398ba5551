// Each GPU labels its own points. The first gathers their sums, and all read the centres it makes.
#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/kmeans/arguments.h"

namespace weft::suite::kmeans {
namespace {

class Kmeans final : public SuiteWorkload {
 public:
  // With more points, a feature's sum could overflow.
  Kmeans()
      : SuiteWorkload({.meaning = "Points, of 16 features",
                       .usual = 1U << 18,
                       .range = {kPointsInBlock, 1U << 24},
                       .multiple_of = kPointsInBlock,
                       .for_an_item = 210_B}) {}

  [[nodiscard]] Verdict verify() const override {
    std::vector<float> centres = first_centres();
    std::vector<unsigned> labels(size());
    for (unsigned iteration = 0; iteration < iterations_; ++iteration) {
      in_parallel(size(), [&](std::size_t point) {
        labels[point] = nearest(static_cast<unsigned>(point), centres);
      });
      move_to_means(centres, labels);
    }
    return check_equal(result_, labels);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("k-means, {} points in {} clusters, {} iterations", size(), clusters_,
                       iterations_);
  }
  [[nodiscard]] WorkDone work() const override {
    return {std::uint64_t{size()} * iterations_, "points"};
  }

 private:
  void describe_own(Schema& schema) override {
    schema.number("clusters", clusters_, {1, kMostClusters}, "The k of k-means");
    schema.number("iterations", iterations_, {1, 10'000}, "Of assigning the points");
  }

  void set_up(Team& team, Random& random) override {
    host_points_ = Random::many(std::size_t{size()} * kFeatures,
                                [&] { return static_cast<float>(random.below(256)); });
    const unsigned blocks = size() / kPointsInBlock;
    const unsigned sums = blocks * clusters_ * kSums;
    blocks_ = team.split(blocks);
    assign_ = team.load("kmeans", "kmeans_assign");
    update_ = team.load("kmeans", "kmeans_update");
    points_ = team.input(host_points_, blocks_.times(kPointsInBlock * kFeatures));
    centres_ = team.input(first_centres(), team.whole(clusters_ * kFeatures, blocks_));
    labels_ = team.array<unsigned>(size(), blocks_.times(kPointsInBlock));
    sums_ = team.array<unsigned>(sums, team.whole(sums, blocks_));
    result_ = team.output<unsigned>(size());
  }

  void compute(Team& team) override {
    const auto job = [&](GpuId gpu, Slice blocks) {
      return Arguments{points_.on(gpu), centres_.on(gpu), labels_.on(gpu),
                       sums_.on(gpu),   blocks,           clusters_};
    };
    const GpuId first{};
    for (unsigned iteration = 0; iteration < iterations_; ++iteration) {
      if (iteration != 0) {
        team.share(sums_, blocks_.times(clusters_ * kSums), {first});
        team.launch(first, update_, {{clusters_}, {kWarp, kSums}},
                    job(first, {0, size() / kPointsInBlock}));
        team.share(centres_, team.split(1).times(clusters_ * kFeatures), blocks_.gpus());
      }
      for (const GpuId gpu : blocks_.gpus()) {
        team.launch(gpu, assign_, {{blocks_[gpu].count}, {kThreads}}, job(gpu, blocks_[gpu]));
      }
    }
  }

  void collect(Team& team) override { team.collect(labels_, blocks_.times(kPointsInBlock)); }

  [[nodiscard]] std::vector<float> first_centres() const {
    std::vector<float> centres(std::size_t{clusters_} * kFeatures);
    for (unsigned index = 0; index < centres.size(); ++index) {
      centres[index] = host_points_[place_of(index / kFeatures, index % kFeatures)];
    }
    return centres;
  }

  /// It rounds as the kernel does, since one other label would change all later centres.
  [[nodiscard]] unsigned nearest(unsigned point, const std::vector<float>& centres) const {
    std::array<float, kMostClusters> distances{};
    for (unsigned feature = 0; feature < kFeatures; ++feature) {
      const float own = host_points_[place_of(point, feature)];
      for (unsigned cluster = 0; cluster < clusters_; ++cluster) {
        const float difference = own - centres[cluster * kFeatures + feature];
        distances[cluster] = std::fma(difference, difference, distances[cluster]);
      }
    }
    return static_cast<unsigned>(
        std::min_element(distances.begin(), distances.begin() + clusters_) - distances.begin());
  }

  void move_to_means(std::vector<float>& centres, const std::vector<unsigned>& labels) const {
    std::vector<double> sums(centres.size());
    std::vector<unsigned> counts(clusters_);
    for (unsigned point = 0; point < size(); ++point) {
      ++counts[labels[point]];
      for (unsigned feature = 0; feature < kFeatures; ++feature) {
        sums[labels[point] * kFeatures + feature] += host_points_[place_of(point, feature)];
      }
    }
    for (std::size_t index = 0; index < centres.size(); ++index) {
      if (const unsigned count = counts[index / kFeatures]; count != 0) {
        centres[index] = static_cast<float>(sums[index]) / static_cast<float>(count);
      }
    }
  }

  unsigned clusters_ = 16;
  unsigned iterations_ = 4;
  std::vector<float> host_points_;
  Partition blocks_;
  Kernel assign_;
  Kernel update_;
  Array<float> points_;
  Array<float> centres_;
  Array<unsigned> labels_;
  Array<unsigned> sums_;
  std::span<const unsigned> result_;
};

const Membership<Kmeans> kMember("kmeans", "Lloyd's k-means clustering");

}  // namespace
}  // namespace weft::suite::kmeans
