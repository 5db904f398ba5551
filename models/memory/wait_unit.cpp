#include "models/memory/wait_unit.h"

#include "models/memory/request.h"
#include "sim/core/schema.h"

namespace weft {
namespace {

bool is_satisfied(const AtomicBatch& wait) {
  return std::all_of(wait.items.begin(), wait.items.end(),
                     [](const AtomicBatch::Item& item) { return item.old >= item.operands.value; });
}

}  // namespace

void WaitUnit::Params::describe(Schema& schema) {
  schema.number("entries", entries, {0, 65536},
                "Waits that each L2 slice, and the host's memory, can park; the others poll");
  schema.number("latency", latency, {0_ns, 1_ms}, "From the write until the wait's reply leaves");
}

WaitUnit::WaitUnit(CounterList& counters, const Params& params)
    : params_(params),
      parked_(counters, {"wait.parked", "waits", "Held by a wait unit until a write came"}),
      declined_(counters, {"wait.declined", "waits", "Sent back to poll by a full wait unit"}) {}

bool WaitUnit::park(AtomicBatch& wait, std::byte* line, Wake wake) {
  if (is_satisfied(wait)) {
    return false;
  }
  if (entries_.size() >= params_.entries) {
    declined_.add();
    return false;
  }
  parked_.add();
  entries_.push_back({&wait, line, std::move(wake)});
  return true;
}

void WaitUnit::wake_satisfied(std::span<const std::byte> written) {
  const Address first = Address::of(written.data());
  std::erase_if(entries_, [&](Entry& entry) {
    const Address line = Address::of(entry.line);
    if (line >= first + Bytes{written.size()} || line + Bytes{kLineBytes} <= first) {
      return false;
    }
    entry.wait->apply_to(entry.line);
    const bool wakes = is_satisfied(*entry.wait);
    if (wakes) {
      entry.wake(params_.latency);
    }
    return wakes;
  });
}

}  // namespace weft
