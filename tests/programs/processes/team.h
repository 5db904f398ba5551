// A few processes that work together, as MPI's ranks do.
#pragma once

#include <sched.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <functional>
#include <new>

/// Zeroed, and the same for all processes that are forked later.
template <class T>
T& shared_by_all() {
  return *new (mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
      T{};
}

class Team {
 public:
  enum class Waits { Blocking, Yielding, Spinning };

  explicit Team(int size, Waits waits = Waits::Blocking) : size_(size), waits_(waits) {
    for (sem_t& gate : state_.gates) {
      sem_init(&gate, 1, 0);
    }
  }

  /// Forks, and returns once all have ended. They leave as Python's children do, by `_exit`.
  void run(const std::function<void(int rank)>& work) const {
    std::fflush(stdout);
    for (int rank = 0; rank < size_; ++rank) {
      if (fork() == 0) {
        work(rank);
        std::fflush(stdout);
        _exit(0);
      }
    }
    while (wait(nullptr) > 0) {
    }
  }

  void meet() {
    std::fflush(stdout);
    sem_t& gate = state_.gates[meetings_++ % 2];
    const bool is_last = ++state_.arrivals == meetings_ * size_;
    if (waits_ == Waits::Blocking) {
      for (int other = 1; is_last && other < size_; ++other) {
        sem_post(&gate);
      }
      while (!is_last && sem_wait(&gate) != 0) {
      }
    }
    while (state_.arrivals < meetings_ * size_) {
      if (waits_ == Waits::Yielding) {
        sched_yield();
      }
    }
  }

 private:
  struct State {
    std::atomic<int> arrivals;
    sem_t gates[2];
  };

  int size_;
  Waits waits_;
  State& state_ = shared_by_all<State>();
  int meetings_ = 0;
};
