#include "models/parts/home.h"

#include <algorithm>

#include "sim/isa/semantics/host_atomics.h"

namespace weft {

Home::Home(CounterOwner& owner, const Surroundings& surroundings, const Place& place,
           std::function<Time()> now)
    : parts_(surroundings.shop.make<HomePart>(surroundings.parts, place, owner)),
      observers_(surroundings.observers),
      is_observed_(observers_.want(Observer::Event::Accesses)),
      gpu_(surroundings.shop.gpu()),
      now_(std::move(now)),
      changes_(owner, {"atomics.changes", "requests", "Atomics that changed its memory"}) {}

bool Home::perform_atomics(const MemoryRequest& request, std::byte* line, bool can_move,
                           HomePart::Answer answer) {
  AtomicBatch& batch = *request.atomics;
  if (line != nullptr) {
    keep_replaced(request, line);
    // The program itself can reach the host's memory, and pages that move.
    const bool changed =
        batch.apply_to(line, !gpu_ || can_move ? isa::apply_beside_host : isa::apply);
    changes_.add(changed ? 1 : 0);
  }
  if (!batch.is_wait()) {
    note_write(request, line);
    return true;
  }
  note_read(request);
  const HomePart::Answer release = [this, answer = std::move(answer)](Time delay) {
    --held_waits_;
    answer(std::max(delay, Time{}));
  };
  const bool is_held =
      line != nullptr && !can_move && std::ranges::any_of(parts_, [&](const auto& made) {
        return made.part->hold(batch, line, release);
      });
  held_waits_ += is_held ? 1 : 0;
  return !is_held;
}

void Home::tell(const MemoryRequest& request, AccessKind kind, const std::byte* line) const {
  observers_.tell(AccessEvent{
      .stage = AccessEvent::Stage::Effect,
      .kind = kind,
      .line = request.line,
      .bytes = request.is_read() ? ByteMask::of_sectors(request.sectors) : request.written,
      .data = line,
      .time = now_(),
      .home = gpu_,
      .store = request.issuer.store,
      .replaced = line != nullptr ? replaced_.data() : nullptr});
}

}  // namespace weft
