#include "models/base/window_runner.h"

#include <algorithm>

namespace weft {
namespace {

// With less to do than these, handing work over costs more than it saves.
constexpr unsigned kFewestTurnsToShare = 4;
constexpr std::chrono::microseconds kLeastWorkPerThread{8};
constexpr std::size_t kFewestLettersToShare = 256;

}  // namespace

Outbox*& Outbox::of_this_thread() {
  thread_local Outbox* outbox = nullptr;
  return outbox;
}

WindowRunner::WindowRunner(std::shared_ptr<WorkerPool> workers, unsigned domains)
    : workers_(std::move(workers)),
      has_several_domains_(domains > 1),
      rows_(workers_->threads()),
      outboxes_(workers_->threads(), Outbox{workers_->threads()}) {
  Simulation::current().on_return([this] { finish_waiting(); });
}

bool WindowRunner::take(ClockDomain& domain) {
  if (has_several_domains_ && domain.one_thread_holds_ == 0 &&
      domain.due_.size() >= kFewestTurnsToShare) {
    waiting_.push_back(&domain);
    return true;
  }
  finish(std::array{&domain});
  if (waiting_.empty()) {
    on_pause(settled_ = Simulation::now());
  }
  return false;
}

void WindowRunner::finish_waiting() {
  if (!waiting_.empty()) {
    finish(waiting_);
    waiting_.clear();
  }
  on_pause(settled_ = Simulation::now());
}

void WindowRunner::finish(Domains domains) {
  std::size_t turns = 0;
  for (const ClockDomain* domain : domains) {
    turns += domain->one_thread_holds_ == 0 ? domain->due_.size() : 0;
  }
  const unsigned threads = workers_->threads();
  const bool could_share = threads > 1 && turns >= kFewestTurnsToShare;
  const bool shares =
      could_share &&
      turn_cost_ * turns >= kLeastWorkPerThread * std::min(threads, kFewestTurnsToShare);
  using HostClock = std::chrono::steady_clock;
  const auto start = could_share ? HostClock::now() : HostClock::time_point{};

  std::exception_ptr failure;
  if (shares) {
    failure = run_on_threads(domains);
  } else {
    for (ClockDomain* domain : domains) {
      domain->run_in_turn(failure);
    }
  }
  if (could_share) {
    turn_cost_ = Duration{HostClock::now() - start} * (shares ? threads : 1) / turns;
  }
  for (ClockDomain* domain : domains) {
    domain->close_window();
  }
  if (failure) {
    on_pause(Time::never());
    std::rethrow_exception(failure);
  }
}

std::exception_ptr WindowRunner::run_on_threads(Domains domains) {
  unsigned rank = 0;
  std::size_t longest = 0;
  for (ClockDomain* domain : domains) {
    domain->is_on_threads_ = true;
    for (const unsigned member : domain->due_) {
      std::vector<Turn>& turns = rows_[outboxes_.front().thread_for(member)].turns;
      turns.push_back({domain, member, rank++});
      longest = std::max(longest, turns.size());
    }
  }
  workers_->for_each(longest * rows_.size(), [this](std::size_t item, unsigned thread) {
    std::vector<Turn>& turns = rows_[item % rows_.size()].turns;
    if (const std::size_t place = item / rows_.size(); place < turns.size()) {
      Turn& turn = turns[place];
      Outbox::of_this_thread() = &outboxes_[thread];
      turn.next = turn.domain->advance(turn.member, turn.failure);
    }
  });

  std::exception_ptr failure;
  for (Row& row : rows_) {
    for (const Turn& turn : row.turns) {
      Cycles& wake = turn.domain->wake_cycles_[turn.member];
      wake = std::min(wake, turn.next);
      if (turn.failure && turn.rank < rank) {
        failure = turn.failure;
        rank = turn.rank;
      }
    }
    row.turns.clear();
  }
  deliver_messages();
  for (ClockDomain* domain : domains) {
    domain->leave_threads();
  }
  return failure;
}

void WindowRunner::deliver_messages() {
  const auto deliver = [this](std::size_t receivers, unsigned /*thread*/) {
    for (Outbox& outbox : outboxes_) {
      outbox.deliver(static_cast<unsigned>(receivers));
    }
  };
  std::size_t letters = 0;
  for (const Outbox& outbox : outboxes_) {
    letters += outbox.size();
  }
  if (letters >= kFewestLettersToShare) {
    workers_->for_each(outboxes_.size(), deliver);
    return;
  }
  for (std::size_t receivers = 0; receivers < outboxes_.size(); ++receivers) {
    deliver(receivers, 0);
  }
}

}  // namespace weft
