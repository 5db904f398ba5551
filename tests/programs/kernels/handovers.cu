// The 32 lanes of one warp take a lock in turn, in every common way. Prints how many got through.
// With an argument, they meet before they unlock, which never ends.
#include <cstdio>
#include <map>
#include <string>

#include "tests/programs/checks.h"

namespace {

struct Words {
  unsigned lock;
  unsigned tickets;
  unsigned total;
};

__device__ unsigned load_volatile(const unsigned* word) {
  return *static_cast<const volatile unsigned*>(word);
}
__device__ void store_volatile(unsigned* word, unsigned value) {
  *static_cast<volatile unsigned*>(word) = value;
}
__device__ unsigned load_acquire(const unsigned* word) {
  unsigned value = 0;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}

// What a lane does after each failure.
struct Spin {
  __device__ void operator()() const {}
};
struct Sleep {
  __device__ void operator()() const { __nanosleep(40); }
};
struct BackOff {
  unsigned nanoseconds = 16;
  __device__ void operator()() {
    __nanosleep(nanoseconds);
    nanoseconds += nanoseconds < 512 ? nanoseconds : 0;
  }
};

struct Swap {
  __device__ static void prepare(Words& /*words*/) {}
  __device__ static bool take(Words& words) { return atomicCAS(&words.lock, 0, 1) == 0; }
  __device__ static void give(Words& words) { atomicExch(&words.lock, 0); }
};
struct LookThenSwap : Swap {
  __device__ static bool take(Words& words) {
    return load_volatile(&words.lock) == 0 && atomicExch(&words.lock, 1) == 0;
  }
};
template <bool Acquires, bool DrawsTicket>
struct Turns {
  unsigned turn = ~0U;
  __device__ void prepare(Words& words) {
    turn = DrawsTicket ? atomicAdd(&words.tickets, 1) : 31 - threadIdx.x;
  }
  __device__ bool take(Words& words) const {
    return (Acquires ? load_acquire(&words.lock) : load_volatile(&words.lock)) == turn;
  }
  __device__ void give(Words& words) const { store_volatile(&words.lock, turn + 1); }
};

template <class Lock, class Pause, bool IsShared, bool Meets = false>
__global__ void take_turns(Words* global) {
  __shared__ Words shared;
  shared = {};
  __syncthreads();
  Words& words = IsShared ? shared : *global;
  Lock lock;
  lock.prepare(words);
  for (Pause pause; !lock.take(words);) {
    pause();
  }
  __threadfence();
  store_volatile(&global->total, load_volatile(&global->total) + 1);
  __threadfence();
  if constexpr (Meets) {
    asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
  }
  lock.give(words);
}

using Ways = std::map<std::string, void (*)(Words*)>;

template <class Lock, class Pause>
void add_places(Ways& ways, const std::string& name) {
  ways[name + "-shared"] = take_turns<Lock, Pause, true>;
  ways[name + "-global"] = take_turns<Lock, Pause, false>;
}

template <class Lock>
void add_pauses(Ways& ways, const std::string& name) {
  add_places<Lock, Spin>(ways, name + "-spin");
  add_places<Lock, Sleep>(ways, name + "-sleep");
  add_places<Lock, BackOff>(ways, name + "-backoff");
}

}  // namespace

int main(int argc, char** /*argv*/) {
  Ways ways;
  add_pauses<Swap>(ways, "swap");
  add_pauses<LookThenSwap>(ways, "look");
  add_pauses<Turns<false, true>>(ways, "ticket-volatile");
  add_pauses<Turns<true, true>>(ways, "ticket-acquire");
  add_pauses<Turns<false, false>>(ways, "downwards-volatile");
  add_pauses<Turns<true, false>>(ways, "downwards-acquire");
  if (argc > 1) {
    ways = {{"meeting", take_turns<Turns<true, true>, Spin, true, true>}};
  }
  for (const auto& [name, kernel] : ways) {
    auto* words = on_device<Words>(1);
    kernel<<<1, 32>>>(words);
    std::printf("%s %u\n", name.c_str(), fetch(words).total);
  }
}
