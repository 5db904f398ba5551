#include "models/base/clock_domain.h"

#include <algorithm>
#include <stdexcept>

#include "models/base/window_runner.h"

namespace weft {

ClockDomain::ClockDomain(const ModuleName& name, Frequency frequency, Cycles window,
                         WindowRunner* runner)
    : sc_module(name), clock_(frequency), window_(window), runner_(runner) {
  SC_METHOD(run_window);
  sensitive << window_due_;
  dont_initialize();
}

void ClockDomain::read_early() const {
  for (const auto& reader : readers_) {
    reader.second();
  }
}

void ClockDomain::wake_earlier(unsigned member, Cycles cycle) {
  if (cycle < window_end_) {
    throw std::logic_error(std::string(members_[member]->name()) +
                           " got a message that took less than the run-ahead window");
  }
  wake_cycles_[member] = cycle;
  if (!is_on_threads_ && cycle < next_window_) {
    next_window_ = cycle;
    if (!is_open_) {
      schedule(next_window_);
    }
  }
}

void ClockDomain::schedule(Cycles cycle) {
  window_due_.cancel();
  due_time_ = cycle < Cycles::never() ? clock_.time_of(cycle) : Time::never();
  if (due_time_ < Time::never()) {
    window_due_.notify(to_systemc(due_time_ - Simulation::now()));
  }
}

void ClockDomain::run_window() {
  Simulation::current().guard([this] {
    if (is_open_) {
      runner_->finish_waiting();
    }
    // Closing a window, as another domain may just have done, can have put the next one off.
    if (Simulation::now() < due_time_) {
      return;
    }
    open_window();
    if (runner_ == nullptr) {
      std::exception_ptr failure;
      run_in_turn(failure);
      close_window();
      if (failure) {
        std::rethrow_exception(failure);
      }
    } else if (runner_->take(*this)) {
      schedule(window_end_);
    }
  });
}

void ClockDomain::open_window() {
  for (; !readers_.empty() && readers_.front().first <= next_window_; readers_.pop_front()) {
    readers_.front().second();
  }
  const Cycles end = std::min(next_window_ + (short_window_holds_ != 0 ? short_window_ : window_),
                              readers_.empty() ? Cycles::never() : readers_.front().first);
  run_relays(end);
  Cycles next = Cycles::never();
  due_.clear();
  for (unsigned member = 0; Cycles & wake : wake_cycles_) {
    if (wake < end) {
      wake = Cycles::never();
      due_.push_back(member);
    } else {
      next = std::min(next, wake);
    }
    ++member;
  }
  window_end_ = end;
  next_window_ = next;
  is_open_ = true;
  std::erase_if(due_, [this](unsigned member) {
    const bool is_at_edge = members_[member]->role_ == Clocked::Role::Edge;
    if (is_at_edge) {
      note_next(member, members_[member]->advance(window_end_));
    }
    return is_at_edge;
  });
}

// Several relays may send to each other, so they take turns cycle by cycle.
void ClockDomain::run_relays(Cycles end) {
  while (!relays_.empty()) {
    const unsigned relay = *std::ranges::min_element(
        relays_, {}, [this](unsigned member) { return wake_cycles_[member]; });
    if (wake_cycles_[relay] >= end) {
      return;
    }
    const Cycles due = std::exchange(wake_cycles_[relay], Cycles::never());
    const Cycles next = members_[relay]->advance(relays_.size() == 1 ? end : due + 1_cycles);
    wake_cycles_[relay] = std::min(wake_cycles_[relay], next);
  }
}

// All have their turn even if one throws, as they would on several threads.
void ClockDomain::run_in_turn(std::exception_ptr& failure) {
  // Those that ran last are still in the host's cache, so every other window goes backwards.
  goes_backwards_ = !goes_backwards_ && one_thread_holds_ == 0;
  if (!goes_backwards_) {
    for (const unsigned member : due_) {
      note_next(member, advance(member, failure));
    }
    return;
  }
  std::exception_ptr of_first;
  for (std::size_t left = due_.size(); left-- != 0;) {
    std::exception_ptr own;
    note_next(due_[left], advance(due_[left], own));
    of_first = own ? own : of_first;
  }
  failure = failure ? failure : of_first;
}

Cycles ClockDomain::advance(unsigned member, std::exception_ptr& failure) noexcept {
  try {
    return members_[member]->advance(window_end_);
  } catch (...) {
    failure = failure ? failure : std::current_exception();
    return Cycles::never();
  }
}

void ClockDomain::note_next(unsigned member, Cycles cycle) {
  wake_cycles_[member] = std::min(wake_cycles_[member], cycle);
  next_window_ = std::min(next_window_, cycle);
}

void ClockDomain::leave_threads() {
  is_on_threads_ = false;
  next_window_ = *std::min_element(wake_cycles_.begin(), wake_cycles_.end());
}

void ClockDomain::close_window() {
  is_open_ = false;
  schedule(next_window_);
  after_window();
}

Clocked::Clocked(const ModuleName& name, ClockDomain& domain, Role role)
    : Component(name),
      domain_(domain),
      index_(static_cast<unsigned>(domain.members_.size())),
      role_(role) {
  domain.members_.push_back(this);
  domain.wake_cycles_.push_back(Cycles::never());
  if (role == Role::Relay) {
    domain.relays_.push_back(index_);
  }
}

}  // namespace weft
