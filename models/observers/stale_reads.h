#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "models/observers/access_sorter.h"
#include "sim/memory/address_space.h"
#include "sim/observe/observer.h"

namespace weft {

/// Follows every store from its issue to memory, and holds each weak load's bytes against them.
class StaleReads final : public Observer {
 public:
  struct Surroundings {
    AddressSpace& memory;
    WorkerPool& workers;
    /// Names the part that is most to blame for slow stores from a GPU to an address.
    std::function<std::string(GpuId, Address)> slowest_hop;
  };

  explicit StaleReads(Surroundings surroundings)
      : Observer({Event::Accesses, Event::Pauses}, Order::Any),
        surroundings_(std::move(surroundings)) {}

  void on_access(const AccessEvent& access) override;
  void on_pause(Time settled) override;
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
    Time found;
    std::uint64_t loads = 1;
  };

  /// The first case of each pair of instructions and culprit.
  class Cases {
   public:
    void add(const Case& found);
    void add(const Cases& others);
    [[nodiscard]] std::vector<Case> in_order() const;

   private:
    using Code = const isa::Instruction*;
    std::map<std::tuple<Code, Code, Culprit, std::string>, Case> cases_;
  };

  /// What is known of the lines that one thread checks.
  struct alignas(kThreadSpacing) Share {
    std::unordered_map<std::uint64_t, std::vector<Store>> stores;  ///< By line.
    Cases cases;
  };

  using Access = AccessSorter::Access;

  static void note_effect(const Access& write, std::vector<Store>& stores);
  [[nodiscard]] std::optional<Case> check_load(const Access& load, std::span<const Store> stores,
                                               AccessSorter::Later later) const;
  [[nodiscard]] std::string cause_and_cure(const Case& found) const;

  Surroundings surroundings_;
  AccessSorter sorter_{surroundings_.workers};
  std::vector<Share> shares_{sorter_.shares()};
  Time run_start_;
};

}  // namespace weft
