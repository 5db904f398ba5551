#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "sim/memory/address_space.h"
#include "sim/observe/observer.h"

namespace weft {

/// Follows every store from its issue to memory, and holds each weak load's bytes against them.
class StaleReads final : public Observer {
 public:
  struct Surroundings {
    AddressSpace& memory;
    /// Names the part that is most to blame for slow stores from a GPU to an address.
    std::function<std::string(GpuId, Address)> slowest_hop;
  };

  explicit StaleReads(Surroundings surroundings)
      : Observer({Event::Accesses}), surroundings_(std::move(surroundings)) {}

  void on_access(const AccessEvent& access) override;
  void on_run_start(Time now) override { run_start_ = now; }
  /// A finding for each pair of instructions, in the order found.
  void report(Activity& activity) const override;

 private:
  struct Store {
    StoreId id;
    AccessSite site;  ///< Without a kernel for a copy.
    ByteMask bytes;   ///< Once it has arrived, those that no later store has replaced.
    LineData data;
    Time arrival = Time::never();
    bool has_data = true;  ///< An atomic's is not known until it arrives.
  };

  enum class Culprit { Cache, Route };

  struct Case {
    AccessSite reader;
    std::optional<AccessSite> writer;  ///< None for the host.
    Address address;
    std::byte got;
    std::byte latest;
    Culprit culprit;
    std::string answered_by;
    std::uint64_t loads = 0;
  };

  void note_issue(const AccessEvent& store);
  void note_effect(const AccessEvent& write);
  void check_load(const AccessEvent& load);
  void check_against_host(Case found, const ByteMask& wanted, const std::byte* served,
                          const std::vector<Store>& stores);
  void add(const Case& found);
  [[nodiscard]] std::string cause_and_cure(const Case& found) const;

  Surroundings surroundings_;
  std::unordered_map<std::uint64_t, std::vector<Store>> stores_;  ///< By line.
  Time run_start_;
  std::vector<Case> cases_;
};

}  // namespace weft
