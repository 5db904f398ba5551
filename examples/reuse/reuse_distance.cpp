// An observer: a histogram of reuse distances, which tells how large a cache would have to be.
#include <bit>
#include <map>
#include <unordered_map>

#include "sim/observe/observer.h"

namespace {

using namespace weft;

/// For each use of a line, how many other lines have been used since its last. A cache of more
/// lines than that, with one set and LRU, would have a hit.
class UseStack {
 public:
  /// None for a line's first use.
  std::optional<std::uint64_t> use(Address line) {
    if (next_ == marks_.size()) {
      renumber();
    }
    std::optional<std::uint64_t> distance;
    const auto [latest, is_new] = latest_.try_emplace(line.value(), next_);
    if (!is_new) {
      distance = latest_.size() - marks_up_to(latest->second);
      change_mark(std::exchange(latest->second, next_), -1);
    }
    change_mark(next_++, 1);
    return distance;
  }

 private:
  // Uses are numbered from 1, and each line's latest has a mark. A Fenwick tree counts the marks.
  void change_mark(std::size_t use, int change) {
    for (; use < marks_.size(); use += use & -use) {
      marks_[use] += change;
    }
  }

  [[nodiscard]] std::uint64_t marks_up_to(std::size_t use) const {
    std::int64_t count = 0;
    for (; use != 0; use -= use & -use) {
      count += marks_[use];
    }
    return static_cast<std::uint64_t>(count);
  }

  /// Closes the gaps, so that memory grows with the lines and not with their uses.
  void renumber() {
    for (auto& [line, use] : latest_) {
      use = marks_up_to(use);
    }
    marks_.assign(2 * latest_.size() + 2, 0);
    for (next_ = 1; next_ <= latest_.size(); ++next_) {
      change_mark(next_, 1);
    }
  }

  std::unordered_map<std::uint64_t, std::size_t> latest_;  ///< By line.
  std::vector<std::int64_t> marks_{0};
  std::size_t next_ = 1;
};

class ReuseDistance final : public Observer {
 public:
  enum class Level { L1, L2 };

  struct Params {
    Level level = Level::L1;

    void describe(Schema& schema) {
      schema.choice("level", level, {{"l1", Level::L1}, {"l2", Level::L2}},
                    "Whose accesses count together: each SM's, or those at each GPU's L2");
    }
  };

  // Each SM's accesses are always in order. Only those of many slices need the slower kind.
  explicit ReuseDistance(const Params& params)
      : Observer({Event::Accesses}, params.level == Level::L1 ? Order::OneAtATime : Order::InTime),
        level_(params.level) {}

  void on_access(const AccessEvent& access) override {
    if (level_ == Level::L1 && access.stage == AccessEvent::Stage::Issue) {
      count(stacks_[{access.site.gpu, access.site.sm}].use(access.line));
    } else if (level_ == Level::L2 && access.stage == AccessEvent::Stage::Effect && access.home) {
      count(stacks_[{*access.home, 0}].use(access.line));
    }
  }

  void on_run_start(Time /*now*/) override { reuses_.clear(); }

  void report(Activity& activity) const override {
    ResultTable table{"Reuse distance", {"fewer_lines_than", "accesses", "hit_rate"}};
    std::uint64_t hits = 0;
    for (std::size_t bits = 0; bits < reuses_.size(); ++bits) {
      hits += reuses_[bits];
      table.rows.push_back({std::uint64_t{1} << bits, reuses_[bits],
                            static_cast<double>(hits) / static_cast<double>(accesses_.value())});
    }
    activity.tables.push_back(table);
  }

 private:
  void count(std::optional<std::uint64_t> distance) {
    accesses_.add();
    if (!distance) {
      first_uses_.add();
      return;
    }
    const auto bits = static_cast<std::size_t>(std::bit_width(*distance));
    reuses_.resize(std::max(reuses_.size(), bits + 1));
    ++reuses_[bits];
  }

  Level level_;
  std::map<std::pair<GpuId, unsigned>, UseStack> stacks_;
  std::vector<std::uint64_t> reuses_;  ///< By the bits that their distance takes.

  Counter accesses_{*this, "accesses", "lines", "Read or written"};
  Counter first_uses_{*this, "first_uses", "lines", "Had not been used before"};
};

const ObserverRegistration<ReuseDistance> kReuse{"reuse", "Makes a histogram of reuse distances"};

}  // namespace
