// A plug-in with caches that keep the contract, and with ones that make the usual mistakes.
#include <atomic>

#include "models/gpu/warp_scheduler.h"
#include "models/parts/line_buffer.h"

namespace weft::test {
namespace {

/// Keeps what it reads, and what is evicted above it.
class AnyCache final : public MemoryPart {
 public:
  static constexpr unsigned kFits = MemoryPart::kFits | positions(Position::L1, Position::L2);

  void on_request(MemoryRequest& request) override {
    const LineBuffer::Found found = buffer_.look_up(request);
    if (found == LineBuffer::Found::Hit) {
      hits_.add();
      send_up(request, 3_cycles);
    } else if (found == LineBuffer::Found::Miss) {
      buffer_.expect(request);
      send_down(request, Cycles{request.is_write() ? 40 : 1});
    }
  }
  void on_reply(MemoryRequest& request) override {
    for (MemoryRequest* waiter : buffer_.fill(request)) {
      send_up(*waiter);
    }
    send_up(request, 2_cycles);
  }
  void on_eviction(const EvictedLine& line) override {
    evictions_.add();
    buffer_.keep(line);
  }

 private:
  LineBuffer buffer_{1024, 8};
  Counter hits_{*this, "hits", "requests", "Answered"};
  Counter evictions_{*this, "evictions", "lines", "Offered from above"};
};

enum class Mistake { KeepsAfterWrites, KeepsAfterFences, LosesRequests, SharesState };

template <Mistake Its>
class Careless final : public MemoryPart {
 public:
  static constexpr unsigned kFits = positions(Position::L1ToCrossbar);

  void on_request(MemoryRequest& request) override {
    static std::atomic<unsigned> everybodys = 0;
    if (Its == Mistake::LosesRequests && request.is_atomic()) {
      return;
    }
    if (Its == Mistake::SharesState) {
      send_down(request, Cycles{everybodys++ % 97});
      return;
    }
    MemoryRequest seen = request;
    seen.fresh_since = Its == Mistake::KeepsAfterFences ? Cycles{} : seen.fresh_since;
    const bool is_hidden = Its == Mistake::KeepsAfterWrites && request.is_write();
    if (!is_hidden && buffer_.look_up(seen) == LineBuffer::Found::Hit) {
      request.data = seen.data;
      send_up(request);
    } else {
      send_down(request);
    }
  }
  void on_eviction(const EvictedLine& line) override { buffer_.keep(line); }
  void on_reply(MemoryRequest& request) override {
    if (Its == Mistake::KeepsAfterFences && request.is_weak_read()) {
      buffer_.keep({request.line, request.sectors, {}, &request.data});
    }
    send_up(request);
  }

 private:
  LineBuffer buffer_{1024};
};

struct CountingScheduler final : WarpScheduler {
  unsigned pick(const WarpView& warps) override {
    picks.add();
    unsigned rank = 0;
    while (!warps.is_ready(rank)) {
      ++rank;
    }
    return rank;
  }
  Counter picks{*this, "picks", "warps", "Picked"};
};

const PartRegistration<AnyCache> kCache{"cache", "Fits almost anywhere"};
const PartRegistration<Careless<Mistake::KeepsAfterWrites>> kWrites{"deaf", "Ignores writes"};
const PartRegistration<Careless<Mistake::KeepsAfterFences>> kFences{"stale", "Ignores fences"};
const PartRegistration<Careless<Mistake::LosesRequests>> kLoses{"lossy", "Loses atomics"};
const PartRegistration<Careless<Mistake::SharesState>> kShares{"shared", "Has a static count"};
const PolicyRegistration<CountingScheduler> kCounting{"counting", "Has a counter"};

}  // namespace
}  // namespace weft::test
