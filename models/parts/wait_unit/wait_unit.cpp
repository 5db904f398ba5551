// No real GPU has this part. docs/how-to/adding-hardware.md tells how it was added.
#include <algorithm>

#include "models/parts/home_part.h"
#include "sim/memory/line.h"

namespace weft {
namespace {

/// Parks a wait beside the memory that it watches, and answers it when a write has raised the word
/// far enough. A full unit declines, which costs time but never a wrong result.
class WaitUnit final : public HomePart {
 public:
  static constexpr bool kIsDefault = true;

  struct Params {
    unsigned entries = 32;
    Time latency = 10_ns;

    void describe(Schema& schema) {
      schema.number("entries", entries, {0, 65536},
                    "Waits that each L2 slice, and the host's memory, can park; the others poll");
      schema.number("latency", latency, {0_ns, 1_ms},
                    "From the write until the wait's reply leaves");
    }
  };

  explicit WaitUnit(const Params& params) : params_(params) {}

  [[nodiscard]] bool needs_all_writes() const override { return false; }

  bool hold(AtomicBatch& wait, std::byte* line, const Answer& answer) override {
    if (is_satisfied(wait)) {
      return false;
    }
    if (entries_.size() >= params_.entries) {
      declined_.add();
      return false;
    }
    parked_.add();
    entries_.push_back({&wait, line, answer});
    return true;
  }

  void on_write(std::span<const std::byte> bytes) override {
    if (entries_.empty()) {
      return;
    }
    const Address first = Address::of(bytes.data());
    std::erase_if(entries_, [&](Entry& entry) {
      const Address line = Address::of(entry.line);
      if (line >= first + Bytes{bytes.size()} || line + Bytes{kLineBytes} <= first) {
        return false;
      }
      entry.wait->apply_to(entry.line);
      const bool wakes = is_satisfied(*entry.wait);
      if (wakes) {
        entry.answer(params_.latency);
      }
      return wakes;
    });
  }

 private:
  struct Entry {
    AtomicBatch* wait;
    std::byte* line;
    Answer answer;
  };

  static bool is_satisfied(const AtomicBatch& wait) {
    return std::ranges::all_of(
        wait.items, [](const AtomicBatch::Item& item) { return item.old >= item.operands.value; });
  }

  Params params_;
  std::vector<Entry> entries_;
  Counter parked_{*this, {"wait.parked", "waits", "Held by a wait unit until a write came"}};
  Counter declined_{*this, {"wait.declined", "waits", "Sent back to poll by a full wait unit"}};
};

const PartRegistration<WaitUnit> kWaitUnit{"wait_unit",
                                           "Holds a kernel's wait until the word is high enough"};

}  // namespace
}  // namespace weft
