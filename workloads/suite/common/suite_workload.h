#pragma once

#include <optional>

#include "workloads/suite/common/checking.h"
#include "workloads/suite/common/members.h"
#include "workloads/suite/common/random.h"
#include "workloads/suite/common/team.h"

namespace weft::suite {

/// What `workload.size` means to one workload.
struct SizeRule {
  const char* meaning;
  unsigned usual;
  Range<unsigned> range;
  unsigned multiple_of = 1;
  bool is_power_of_two = false;
  bool is_side = false;  ///< Whether there are size * size items.
  /// What an item takes of this computer's memory, with all its copies and the reference's.
  Bytes for_an_item;
};

/// A workload of the suite. Its run has three ranges: `upload`, `compute` and `download`.
class SuiteWorkload : public Workload {
 public:
  void describe(Schema& schema) final;
  void validate() const override;
  void prepare(Runtime& runtime) final;
  void run(Runtime& runtime) final;

  [[nodiscard]] std::span<const std::byte> output() const override { return team_->output_bytes(); }
  [[nodiscard]] Path output_file() const final { return output_path_; }

 protected:
  explicit SuiteWorkload(const SizeRule& rule) : rule_(rule), size_(rule.usual) {}

  [[nodiscard]] unsigned size() const { return size_; }

  /// For the reference: visits each index below `count`, on several threads and in any order.
  template <class Visit>
  void in_parallel(std::size_t count, Visit visit) const {
    constexpr std::size_t kShares = 128;
    team_->runtime().share_out(kShares, [&](std::size_t share) {
      const std::size_t end = count * (share + 1) / kShares;
      for (std::size_t index = count * share / kShares; index < end; ++index) {
        visit(index);
      }
    });
  }

 private:
  virtual void describe_own(Schema& /*schema*/) {}
  /// Makes the input, loads kernels and allocates.
  virtual void set_up(Team& team, Random& random) = 0;
  /// From the inputs on the GPUs to the result on the GPUs.
  virtual void compute(Team& team) = 0;
  virtual void collect(Team& team) = 0;

  SizeRule rule_;
  unsigned size_;
  MemoryMode memory_ = MemoryMode::Copies;
  std::uint64_t seed_ = 1;
  Path output_path_;
  std::optional<Team> team_;
};

}  // namespace weft::suite
