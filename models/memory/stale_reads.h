#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "models/memory/request.h"
#include "sim/isa/decode/kernel.h"
#include "sim/memory/flat_memory.h"

namespace weft {

/// An instruction at the moment of its issue.
struct AccessSite {
  GpuId gpu{};
  unsigned sm = 0;
  const isa::Kernel* kernel = nullptr;  ///< Null for a copy.
  const isa::Instruction* instruction = nullptr;
  Time time;
};

/// Follows every store from its issue to memory, and holds each weak load's bytes against them.
///
/// It only watches, and changes no data and no time. It needs all parts to run in step with
/// SystemC's time, without run-ahead.
class StaleReads {
 public:
  struct Surroundings {
    FlatMemory& memory;
    /// Names the part that is most to blame for slow stores from a GPU to an address.
    std::function<std::string(GpuId, Address)> slowest_hop;
  };

  explicit StaleReads(Surroundings surroundings) : surroundings_(std::move(surroundings)) {}

  StoreTicket store_issued(const AccessSite& site, const MemoryRequest& request);
  /// `line` has the bytes as they are after the store. A request without a ticket is a copy's.
  void store_arrived(const MemoryRequest& request, const std::byte* line);

  /// `wanted` are the bytes of `served` that the load takes.
  void check_load(const AccessSite& site, Address line, const ByteMask& wanted,
                  const LineData& served, bool from_remote_cache);

  /// A message for each pair of instructions, in the order found. Times count from `start`.
  [[nodiscard]] std::vector<std::string> messages(Time start) const;

 private:
  struct Store {
    StoreTicket ticket;
    AccessSite site;
    ByteMask bytes;  ///< Once it has arrived, those that no later store has replaced.
    LineData data;
    Time arrival = Time::never();
    bool has_data = true;  ///< An atomic's is not known until it arrives.
  };

  enum class Culprit { L1, RemoteCache, Route };

  struct Case {
    AccessSite reader;
    std::optional<AccessSite> writer;  ///< None for the host.
    Address address;
    std::byte got;
    std::byte latest;
    Culprit culprit;
    std::uint64_t loads = 0;
  };

  void check_against_host(Case found, const ByteMask& wanted, const LineData& served,
                          const std::vector<Store>& stores);
  void add(const Case& found);
  [[nodiscard]] std::string cause_and_cure(const Case& found) const;

  Surroundings surroundings_;
  std::unordered_map<std::uint64_t, std::vector<Store>> stores_;  ///< By line.
  std::uint64_t tickets_ = 0;
  std::vector<Case> cases_;
};

}  // namespace weft
