#include "models/parts/part_chain.h"

namespace weft {

void PartChain::add(PartShop& shop, const PartChoice& choice, const Place& place,
                    CounterOwner& owner) {
  for (PartShop::Made<MemoryPart>& made : shop.make<MemoryPart>(choice, place, owner)) {
    add(std::move(made), choice.position());
  }
}

void PartChain::add(PartShop::Made<MemoryPart> made, Position position) {
  auto stage = std::make_unique<PartStage>(shared_, std::move(made), position);
  if (!stages_.empty()) {
    stage->above = stages_.back().get();
    stages_.back()->below = stage.get();
  }
  stages_.push_back(std::move(stage));
  top_ = stages_.front().get();
}

Cycles PartChain::advance(Cycles end) {
  shared_.window_end = end;
  return top_->below == nullptr ? advance_stages<true>(end) : advance_stages<false>(end);
}

// Within a cycle, replies come before requests, and those before wakes; of each, the lowest part's
// first. So a part that passes everything on at once changes nothing for its neighbours.
template <bool IsSingle>
[[gnu::flatten]] Cycles PartChain::advance_stages(Cycles end) {
  struct Earliest {
    Cycles cycle;
    PartStage* stage;

    void consider(Cycles other, PartStage* its_stage) {
      if (other <= cycle) {
        *this = {other, its_stage};
      }
    }
  };
  while (true) {
    Earliest reply{top_->next_reply(), top_};
    Earliest request{top_->next_request(), top_};
    Earliest wake{top_->next_wake(), top_};
    for (PartStage* stage = top_->below; !IsSingle && stage != nullptr; stage = stage->below) {
      reply.consider(stage->next_reply(), stage);
      request.consider(stage->next_request(), stage);
      wake.consider(stage->next_wake(), stage);
    }
    const Cycles next = std::min({reply.cycle, request.cycle, wake.cycle});
    if (next >= end) {
      return next;
    }
    shared_.now = next;
    if (reply.cycle == next) {
      reply.stage->take_reply();
    } else if (request.cycle == next) {
      request.stage->take_request();
    } else {
      wake.stage->wake();
    }
  }
}

Cycles PartChain::next_event() const {
  Cycles next = Cycles::never();
  for (const std::unique_ptr<PartStage>& stage : stages_) {
    next = std::min({next, stage->next_reply(), stage->next_request(), stage->next_wake()});
  }
  return next;
}

}  // namespace weft
