#pragma once

#include <map>
#include <tuple>

#include "models/gpu/dispatch/block_trial.h"
#include "models/gpu/dispatch/steady_state.h"

namespace weft {

/// What is known of the launches of one kernel in one shape, each with the GPU to itself.
class LaunchHistory {
 public:
  struct Timed {
    WorkTotals work;
    Demand demand;
    std::uint64_t longest_warp = 0;
    std::optional<double> reuse;  ///< See `note_lines`.
    double error = 0;             ///< As a share of its cycles, if some of those were extrapolated.
  };
  struct Guide {
    const Timed& launch;
    double spread;  ///< The share by which its time differs from that of the launch before.
  };

  /// Whether they are long enough for the records to cost less than they can save.
  [[nodiscard]] bool is_worth_keeping() const { return is_worth_keeping_ && !has_given_up_; }
  /// A launch that the next can be expected to resemble. None if that one is due to be timed.
  [[nodiscard]] std::optional<Guide> guide() const;

  void note_size(std::uint64_t warp_instructions);
  /// Takes a launch's sampled lines. Returns the share of them that the one before has used too,
  /// and that may so be in the L2. None for the first.
  std::optional<double> note_lines(const std::vector<std::uint64_t>& lines);
  /// Returns the cycles by which it shows the untimed launches before it to have been off, at most.
  Cycles note_timed(Timed launch);
  /// `renewed` is the share of the L2 that its new lines take.
  void note_untimed(double renewed);
  void start_over();
  /// For launches that cannot be taken back.
  void give_up() { has_given_up_ = true; }

 private:
  bool is_worth_keeping_ = false;
  bool has_given_up_ = false;
  std::optional<std::vector<std::uint64_t>> lines_;
  std::optional<Timed> latest_;
  std::optional<double> spread_;
  unsigned agreements_ = 0;     ///< In a row.
  unsigned disagreements_ = 0;  ///< Ever, between launches that asked the same of the GPU.
  unsigned untimed_in_a_row_ = 0;
  double renewed_in_a_row_ = 0;
  unsigned allowed_in_a_row_ = 0;
};

/// By kernel, blocks, threads and dynamic shared memory.
using LaunchHistories =
    std::map<std::tuple<std::shared_ptr<const isa::Kernel>, std::uint64_t, std::uint64_t, Bytes>,
             LaunchHistory>;

}  // namespace weft
