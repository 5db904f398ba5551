#pragma once

#include <map>

#include "models/memory/l1/l1_cache.h"

namespace weft {

/// The built-in L1 as the last part of a chain. Without parts before it, an SM spares the requests
/// and calls the cache itself. The cache has its own way to the SM's port.
class WriteThroughPart final : public MemoryPart {
 public:
  static constexpr unsigned kFits = positions(Position::L1);

  explicit WriteThroughPart(const Place& place);

  void on_request(MemoryRequest& request) override;
  /// Has the cache take its port's next reply.
  void take_reply();

  /// The requests that it has yet to answer.
  [[nodiscard]] std::size_t inside() const { return loads_.in_use() + stores_.size(); }

 private:
  /// A whole line as a load of one word a lane, or the old values of atomics.
  struct LineLoad : PendingLoad {
    MemoryRequest* request = nullptr;
    std::array<isa::Lanes, 2> rows{};
  };

  LineLoad& start_load(MemoryRequest& request, std::uint8_t bytes);
  void finish(LineLoad& load);

  L1Cache& cache_;
  Pool<LineLoad> loads_;
  std::multimap<std::uint64_t, MemoryRequest*> stores_;  ///< By the cache's number.
};

}  // namespace weft
