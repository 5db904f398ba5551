// Waits without a deadline, which a callback may be about to end, and the notices that end them.
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include <cstdint>

#include "tools/cuda/clocks/waiting.h"

namespace weft::cuda::clocks {
namespace {

constexpr const char* kConditionsVersion = "GLIBC_2.3.2";

std::atomic<unsigned>& notice_counter(const void* condition) {
  static constinit std::array<std::atomic<unsigned>, 1021> counters{};
  return counters.at(reinterpret_cast<std::uintptr_t>(condition) % counters.size());
}

int notify(auto real, auto* condition) {
  if (is_programs_code()) {
    ++notice_counter(condition);
  }
  return real(condition);
}

}  // namespace

unsigned notices_of(const void* condition) { return notice_counter(condition); }

WEFT_STAND_IN(int, pthread_cond_signal, pthread_cond_t* condition) {
  return notify(
      replaced_by<stand_in_pthread_cond_signal>("pthread_cond_signal", kConditionsVersion),
      condition);
}

WEFT_STAND_IN(int, pthread_cond_broadcast, pthread_cond_t* condition) {
  return notify(
      replaced_by<stand_in_pthread_cond_broadcast>("pthread_cond_broadcast", kConditionsVersion),
      condition);
}

WEFT_STAND_IN(int, cnd_signal, cnd_t* condition) {
  return notify(WEFT_REAL(cnd_signal), condition);
}

WEFT_STAND_IN(int, cnd_broadcast, cnd_t* condition) {
  return notify(WEFT_REAL(cnd_broadcast), condition);
}

WEFT_STAND_IN(int, pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  const Waiting waiting;
  return replaced_by<stand_in_pthread_cond_wait>("pthread_cond_wait", kConditionsVersion)(condition,
                                                                                          mutex);
}

WEFT_STAND_IN(int, cnd_wait, cnd_t* condition, mtx_t* mutex) {
  const Waiting waiting;
  return WEFT_REAL(cnd_wait)(condition, mutex);
}

WEFT_STAND_IN(int, sem_wait, sem_t* semaphore) {
  std::optional<Waiting> waiting;
  if (int count = 0; ::sem_getvalue(semaphore, &count) == 0 && count <= 0) {
    waiting.emplace();
  }
  return WEFT_REAL(sem_wait)(semaphore);
}

}  // namespace weft::cuda::clocks
