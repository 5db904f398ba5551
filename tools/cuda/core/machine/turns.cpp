#include "tools/cuda/core/machine/turns.h"

#include <algorithm>
#include <utility>

namespace weft::cuda {
namespace {

/// A call that is not blocked goes on to its end, or it would leave half a command in a queue.
bool is_abandoned(const Turns::Taker& taker, const Pause& pause) {
  return pause.is_blocked && taker.is_gone != nullptr && *taker.is_gone;
}

}  // namespace

void Turns::take(Taker taker) {
  Lock lock(mutex_);
  const bool is_unforeseen =
      is_settled_ && !tickets_.empty() && !processes_in_calls().contains(taker.process);
  Ticket& own = tickets_.emplace_back();
  own.taker = std::move(taker);
  own.is_unforeseen = is_unforeseen;
  if (own.taker.purpose != Purpose::Watch) {
    note_change();
  }
  if (holder_ == nullptr) {
    holder_ = &own;
  } else {
    holder_->has_turn.notify_one();  // It may be waiting for this very process.
  }
  await_turn(own, lock);
  lock.unlock();
  if (company_ != nullptr && own.taker.purpose == Purpose::Call) {
    company_->note_call(own.taker.process, own.is_unforeseen);
  }
}

void Turns::unlock() {
  const Lock lock(mutex_);
  if (holder_->taker.purpose != Purpose::Watch) {
    note_change();
  }
  tickets_.remove_if([&](const Ticket& ticket) { return &ticket == holder_; });
  holder_ = tickets_.empty() ? nullptr : &tickets_.front();
  if (holder_ != nullptr) {
    holder_->has_turn.notify_one();
  }
}

void Turns::note_reply() {
  const Lock lock(mutex_);
  note_change();
}

Time Turns::give_way(const Pause& pause) {
  Ticket& own = *holder_;
  if (pause.is_blocked && own.taker.on_block && pause.end() > company_->now()) {
    std::exchange(own.taker.on_block, nullptr)();
  }
  Lock lock(mutex_);
  own.pause = &pause;
  await_turn(own, lock);
  Time limit = company_->next_waking(processes_in_calls());
  for (const Ticket& ticket : tickets_) {
    limit = ticket.pause != nullptr ? std::min(limit, ticket.pause->end()) : limit;
  }
  own.pause = nullptr;
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  if (is_abandoned(own.taker, pause)) {
    throw ProcessGone{};
  }
  return pause.end() <= company_->now() ? pause.end() : std::max(limit, company_->now() + 1_ps);
}

bool Turns::has_caller() {
  const Lock lock(mutex_);
  return std::ranges::any_of(tickets_, [&](const Ticket& ticket) {
    return ticket.pause != nullptr ? !ticket.pause->is_blocked
                                   : &ticket != holder_ && ticket.taker.purpose != Purpose::Watch;
  });
}

void Turns::await_turn(Ticket& own, Lock& lock) {
  while (true) {
    own.has_turn.wait(lock, [&] { return holder_ == &own; });
    if (std::exchange(own.is_chosen, false)) {
      return;
    }
    holder_ = &choose(own, lock);
    holder_->is_chosen = true;
    holder_->has_turn.notify_one();
  }
}

Turns::Ticket& Turns::choose(Ticket& own, Lock& lock) {
  using namespace std::chrono_literals;
  for (auto nap = 50us;; nap = std::min(nap + nap / 8, 2000us)) {
    for (Ticket* const urgent : {first_due(), first_for(Purpose::Query)}) {
      if (urgent != nullptr) {
        return *urgent;
      }
    }
    const auto is_of_watcher = [](const Ticket& ticket) {
      return ticket.taker.purpose == Purpose::Watch;
    };
    const std::uint64_t changes = changes_;
    const bool may_go_on =
        !(tickets_.size() == 1 && is_of_watcher(own) && own.pause == nullptr) && is_settled(lock);
    Ticket* const caller = may_go_on ? first_for(Purpose::Call) : nullptr;
    Ticket* const watcher = first_for(Purpose::Watch);
    for (Ticket& ticket : tickets_) {
      if (&ticket == caller || &ticket == watcher) {
        return ticket;
      }
    }
    if (may_go_on) {
      const auto has_paused = [](const Ticket& ticket) { return ticket.pause != nullptr; };
      return has_paused(own) ? own : *std::ranges::find_if(tickets_, has_paused);
    }
    if (changes == changes_) {
      own.has_turn.wait_for(lock, nap);
    }
  }
}

bool Turns::is_settled(Lock& lock) {
  if (company_ == nullptr) {
    return true;
  }
  const std::set<pid_t> in_calls = processes_in_calls();
  if (!is_settled_ || company_->next_waking(in_calls) <= company_->now()) {
    const bool is_first_look = std::exchange(looked_at_, changes_) != changes_;
    is_settled_ = false;
    lock.unlock();
    const bool has_settled = company_->has_settled(in_calls, is_first_look);
    lock.lock();
    is_settled_ = has_settled && looked_at_ == changes_;
  }
  return is_settled_;
}

Turns::Ticket* Turns::first_due() {
  Ticket* first = nullptr;
  for (Ticket& ticket : tickets_) {
    if (ticket.pause != nullptr &&
        (first == nullptr || ticket.taker.process < first->taker.process) &&
        (failure_ || is_abandoned(ticket.taker, *ticket.pause) ||
         ticket.pause->end() <= company_->now())) {
      first = &ticket;
    }
  }
  return first;
}

Turns::Ticket* Turns::first_for(Purpose purpose) {
  Ticket* first = nullptr;
  for (Ticket& ticket : tickets_) {
    const auto keeps_it_out = [&](const Ticket& other) {
      return other.taker.process == ticket.taker.process && other.pause != nullptr &&
             !other.pause->is_blocked;
    };
    if (ticket.pause == nullptr && ticket.taker.purpose == purpose &&
        (first == nullptr || ticket.taker.process < first->taker.process) &&
        std::ranges::none_of(tickets_, keeps_it_out)) {
      first = &ticket;
    }
  }
  return first;
}

std::set<pid_t> Turns::processes_in_calls() const {
  std::set<pid_t> processes;
  for (const Ticket& ticket : tickets_) {
    if (ticket.taker.purpose == Purpose::Call || ticket.pause != nullptr) {
      processes.insert(ticket.taker.process);
    }
  }
  return processes;
}

void Turns::note_change() {
  ++changes_;
  is_settled_ = false;
}

}  // namespace weft::cuda
