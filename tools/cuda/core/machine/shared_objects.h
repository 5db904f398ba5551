#pragma once

#include <sys/types.h>

#include <map>
#include <set>

#include "sim/driver/allocation_table.h"

namespace weft::cuda {

/// Names one of them in all processes. None is ever used again, and 0 never.
enum class ShareId : std::uint64_t {};

/// What processes have offered each other: a GPU's memory, events and multicast objects.
class SharedObjects {
 public:
  struct Team {
    unsigned size;
    GpuSet gpus{};         ///< Those that have been added so far.
    bool is_held = false;  ///< Whether any process has a handle or a mapping.
  };

  /// A GPU's memory, or a multicast object. The same always gets the same name.
  ShareId offer(const Allocation& memory) {
    const auto [name, is_new] = names_.try_emplace(memory.start, ShareId{++last_});
    return memories_.try_emplace(name->second, memory).first->first;
  }
  /// None once it has been freed.
  [[nodiscard]] std::optional<Allocation> memory(ShareId name) const {
    return memories_.contains(name) ? std::optional{memories_.at(name)} : std::nullopt;
  }
  void note_free(Address start) {
    if (const auto name = names_.extract(start)) {
      memories_.erase(name.mapped());
    }
  }

  ShareId add_event() { return events_.try_emplace(ShareId{++last_}).first->first; }
  [[nodiscard]] bool has_event(ShareId name) const { return events_.contains(name); }
  void record(ShareId event, QueuePosition position) { events_.at(event) = position; }
  /// By whichever process was last to record it.
  [[nodiscard]] std::optional<QueuePosition> recorded(ShareId event) const {
    return events_.at(event);
  }

  /// Its place in the multicast window. None if that is used up.
  std::optional<Address> add_multicast(Bytes size, unsigned gpus) {
    if (size > kMulticastWindow + kGpuWindowSize - next_multicast_) {
      return std::nullopt;
    }
    teams_.emplace(next_multicast_, Team{gpus});
    return std::exchange(next_multicast_, next_multicast_ + size);
  }
  [[nodiscard]] Team team_of(Address multicast) const {
    Team team = teams_.at(multicast);
    const auto hold = holds_.lower_bound({multicast, 0});
    team.is_held = hold != holds_.end() && hold->first == multicast;
    return team;
  }
  void add_to_team(Address multicast, GpuId gpu) { teams_.at(multicast).gpus.set(index_of(gpu)); }
  void set_hold(Address multicast, pid_t process, bool holds) {
    if (holds) {
      holds_.emplace(multicast, process);
    } else {
      holds_.erase({multicast, process});
    }
  }
  void end_holds_of(pid_t process) {
    std::erase_if(holds_, [&](const auto& hold) { return hold.second == process; });
  }

 private:
  std::uint64_t last_ = 0;
  std::map<Address, ShareId> names_;
  std::map<ShareId, Allocation> memories_;
  std::map<ShareId, std::optional<QueuePosition>> events_;
  std::map<Address, Team> teams_;
  std::set<std::pair<Address, pid_t>> holds_;
  Address next_multicast_ = kMulticastWindow;
};

}  // namespace weft::cuda
