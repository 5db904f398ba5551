// A plug-in with a policy of each kind that breaks its contract.
#include "models/gpu/block_dispatch.h"
#include "models/gpu/warp_scheduler.h"
#include "models/interconnect/routing.h"
#include "models/memory/address_mapping.h"
#include "models/memory/dram_scheduler.h"
#include "models/memory/replacement.h"

namespace weft::test {
namespace {

struct UnrulyScheduler final : WarpScheduler {
  unsigned pick(const WarpView& warps) override { return warps.size(); }
};

struct UnrulyDispatch final : BlockDispatch {
  std::optional<unsigned> place(const DispatchView& gpu) override { return gpu.sms(); }
};

struct IdleDispatch final : BlockDispatch {
  std::optional<unsigned> place(const DispatchView& /*gpu*/) override { return std::nullopt; }
};

struct UnrulyReplacement final : Replacement {
  void reset(unsigned /*sets*/, unsigned /*ways*/) override {}
  void note_hit(Slot /*slot*/) override {}
  void note_fill(Slot /*slot*/, std::uint64_t /*line*/) override {}
  Slot victim(Slot first, unsigned ways) override { return first + ways; }
};

struct UnrulyMapping final : AddressMapping {
  [[nodiscard]] Place place_of(std::uint64_t item, unsigned count) const override {
    return {count, item};
  }
};

struct UnrulyDram final : DramScheduler {
  [[nodiscard]] std::size_t pick(const DramView& channel) const override {
    return channel.queue.size();
  }
};

struct UnrulyRouting final : Routing {
  [[nodiscard]] std::uint32_t cost_of(const LinkView& /*link*/) const override { return 0; }
};

const PolicyRegistration<UnrulyScheduler> kScheduler{"unruly", "Picks no warp"};
const PolicyRegistration<UnrulyDispatch> kDispatch{"unruly", "Picks no SM"};
const PolicyRegistration<IdleDispatch> kIdleDispatch{"idle", "Waits for ever"};
const PolicyRegistration<UnrulyReplacement> kReplacement{"unruly", "Robs the next set"};
const PolicyRegistration<UnrulyMapping> kMapping{"unruly", "Picks no place"};
const PolicyRegistration<UnrulyDram> kDram{"unruly", "Picks no request"};
const PolicyRegistration<UnrulyRouting> kRouting{"unruly", "Makes links free"};

}  // namespace
}  // namespace weft::test
