// Each GPU moves some bodies, for which it reads all positions. The result is the velocities.
#include "workloads/suite/common/suite_workload.h"
#include "workloads/suite/nbody/arguments.h"

namespace weft::suite::nbody {
namespace {

class Nbody final : public SuiteWorkload {
 public:
  Nbody()
      : SuiteWorkload({.meaning = "Bodies",
                       .usual = 6144,
                       .range = {kWarp, 1U << 22},
                       .multiple_of = kWarp,
                       .for_an_item = 256_B}) {}

  [[nodiscard]] Verdict verify() const override {
    std::vector<Point> places;
    for (const Vector& body : host_bodies_) {
      places.push_back({body.x, body.y, body.z});
    }
    std::vector<Expected> velocities(4 * places.size());
    for (unsigned step = 0; step < steps_; ++step) {
      in_parallel(places.size(), [&](std::size_t body) {
        accelerate(places[body], places, &velocities[4 * body]);
      });
      for (std::size_t index = 0; index < 3 * places.size(); ++index) {
        places[index / 3].at(index % 3) += kTimeStep * velocities[index / 3 * 4 + index % 3].value;
      }
    }
    return check_close(result_, velocities);
  }

  [[nodiscard]] std::string title() const override {
    return fmt::format("{} bodies under gravity, {} steps", size(), steps_);
  }
  [[nodiscard]] WorkDone work() const override {
    return {std::uint64_t{size()} * size() * steps_, "pairs"};
  }

 private:
  using Point = std::array<double, 3>;

  void describe_own(Schema& schema) override {
    // Over many more, orbits make too much of a rounding for any reference to follow.
    schema.number("steps", steps_, {1, 32}, "Of time");
  }

  void set_up(Team& team, Random& random) override {
    host_bodies_ = Random::many(size(), [&] {
      return Vector{random.fraction(), random.fraction(), random.fraction(),
                    (1.5F + random.fraction()) / static_cast<float>(size())};
    });
    bodies_ = team.split(size(), kWarp);
    step_ = team.load("nbody", "nbody_step");
    const Partition all = team.whole(size(), bodies_);
    positions_ = {team.input(host_bodies_, all), team.array<Vector>(size(), all)};
    velocities_ = team.input(std::vector<Vector>(size()), bodies_);
    result_ = team.output<float>(4 * size());
  }

  void compute(Team& team) override {
    for (unsigned step = 0; step < steps_; ++step) {
      const Array<Vector>& positions = positions_.at(step % 2);
      if (step != 0) {
        team.share(positions, bodies_, bodies_.gpus());
      }
      for (const GpuId gpu : bodies_.gpus()) {
        team.launch(gpu, step_, {{bodies_[gpu].count / kWarp}, {kWarp, kWarps}},
                    Arguments{positions.on(gpu), positions_.at(1 - step % 2).on(gpu),
                              velocities_.on(gpu), size(), bodies_[gpu].first});
      }
    }
  }

  void collect(Team& team) override { team.collect(velocities_, bodies_); }

  void accelerate(const Point& own, const std::vector<Point>& places, Expected* velocity) const {
    for (std::size_t other = 0; other < places.size(); ++other) {
      const Point way{places[other][0] - own[0], places[other][1] - own[1],
                      places[other][2] - own[2]};
      const double square = kSoftening + way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
      const double strength = kTimeStep * host_bodies_[other].mass / (square * std::sqrt(square));
      for (std::size_t axis = 0; axis < way.size(); ++axis) {
        velocity[axis].add(strength * way[axis]);
      }
    }
  }

  unsigned steps_ = 2;
  std::vector<Vector> host_bodies_;
  Partition bodies_;
  Kernel step_;
  std::array<Array<Vector>, 2> positions_;
  Array<Vector> velocities_;
  std::span<const float> result_;
};

const Membership<Nbody> kMember("nbody", "Bodies that all pull at each other");

}  // namespace
}  // namespace weft::suite::nbody
