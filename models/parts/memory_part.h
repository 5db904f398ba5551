// A part on a path of a GPU's memory system, or in the place of its L1, L2 or DRAM.
#pragma once

#include "models/memory/request.h"
#include "models/parts/part.h"

namespace weft {

class PartStage;

/// A line that a cache has given up. Its data last only for the call.
struct EvictedLine {
  Address line;
  SectorMask sectors = 0;
  Cycles fresh_since{};            ///< It will do for reads whose own is no later.
  const LineData* data = nullptr;  ///< Null where only time matters.
};

/// Requests come from above, which is the SMs' side, and replies from below. What a part does not
/// override passes at once. Its functions are called one at a time, in the order of time.
///
/// The contract. Every run checks it, but for the age of copies and the last rule:
/// 1. Each request is answered once: by `send_up`, with or without a way down and back.
/// 2. Above the L2, where requests carry data, only a weak read may be answered without going down,
///    and only from a copy that is fresh enough. A LineBuffer keeps that rule.
/// 3. There, a line's requests go down in the order in which they came, and no read of it is
///    answered while the part holds back an earlier write.
/// 4. A part changes nothing in another's request, except the `data` of a read that it answers.
/// 5. A wait does not count towards a limit, since the write that ends it may have to get past.
class MemoryPart : public Part {
 public:
  static constexpr std::string_view kKind = "memory part";
  static constexpr unsigned kFits = positions(Position::SmToL1, Position::L1ToCrossbar,
                                              Position::L2ToDram, Position::CrossbarToRemote);

  virtual void on_request(MemoryRequest& request) { send_down(request); }
  /// For a request that it has sent down.
  virtual void on_reply(MemoryRequest& request) { send_up(request); }
  /// For its own `fetch` or `write_back`. The request ends with this call.
  virtual void on_own_reply(const MemoryRequest& /*request*/) {}
  /// From the L1 or the L2 above it.
  virtual void on_eviction(const EvictedLine& line) { evict(line); }
  /// Only towards other memories, from a directory: the line has been written, so drop any copy.
  virtual void on_invalidation(Address /*line*/) {}
  /// At the cycle that `wake_at` has named, after that cycle's replies and requests.
  virtual void on_wake() {}
  static constexpr std::size_t kMostAhead = 32;
  /// Up to so many requests, or so many replies, are about to come. This is only a chance to warm
  /// the host's caches.
  virtual void look_ahead(std::span<const MemoryRequest* const> /*requests*/) const {}
  /// Only in the L2's place, before a region: is to leave the part as if it had served the request
  /// long ago. It may send nothing.
  virtual void warm(const MemoryRequest& /*request*/) {}
  /// Only in the L2's place, for `l2.cold_kernels`: is to drop what it holds. It may send nothing.
  virtual void forget() {}

 protected:
  // A constructor may use only the last two.

  [[nodiscard]] Cycles now() const { return *now_; }

  /// The way down may take longer than `delay`, to stay behind the line's earlier requests.
  void send_down(MemoryRequest& request, Cycles delay = {});
  void send_up(MemoryRequest& request, Cycles delay = {});

  /// Reads some sectors on behalf of `cause`. Returns null, and sends nothing, for a line that is
  /// not safe to read: one in another memory, in another page of managed, local or host memory, in
  /// a device, or one to which the part holds back a write.
  MemoryRequest* fetch(const MemoryRequest& cause, Address line, SectorMask sectors,
                       Cycles delay = {});
  /// Only from the L2 down, where requests carry no data.
  MemoryRequest& write_back(Address line, SectorMask sectors, Cycles delay = {});
  [[nodiscard]] bool is_own(const MemoryRequest& request) const { return request.maker == stage_; }
  /// Offers a line to the parts below, up to the next cache or port. Above the L2 it must not be
  /// kept back for a later call, since a write could overtake it.
  void evict(const EvictedLine& line);

  /// Takes the part's one resource for so long, after all earlier uses. Returns the time from now
  /// until that ends. Results show its use, and can name the part as the bottleneck.
  Cycles occupy(Cycles duration);
  /// Puts the counts and requests that follow down to this request's kernel. Only `on_wake` needs
  /// it, since the others begin with that of their own request.
  void count_for(const MemoryRequest& request);
  /// Back-pressure: requests wait above until then. With `Cycles::never()`, until the next call.
  void take_requests_from(Cycles cycle) { open_from_ = cycle; }
  /// Replaces any earlier wish. From `on_wake` it means the next cycle at the soonest; and if the
  /// part then has no request in it or below it, the wake also waits for the next to come.
  void wake_at(Cycles cycle) { wake_ = cycle; }

 private:
  friend class PartStage;

  static constexpr Cycles kBeforeTime{};
  [[nodiscard]] PartStage& stage() const;

  PartStage* stage_ = nullptr;
  const Cycles* now_ = &kBeforeTime;
  Cycles open_from_;
  Cycles wake_ = Cycles::never();
};

}  // namespace weft
