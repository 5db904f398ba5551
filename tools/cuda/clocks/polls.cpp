// The ways in which MPI and NCCL spin while they wait for another process.
#include <sched.h>
#include <sys/socket.h>

#include <cerrno>
#include <utility>

#include "tools/cuda/clocks/process_clocks.h"

namespace weft::cuda::clocks {
namespace {

/// A thread that asks after its stream, and yields, has not begun to wait yet.
constexpr unsigned kPollsBeforeNap = 2;

[[gnu::tls_model("initial-exec")]] constinit thread_local unsigned vain_polls = 0;

bool naps_after_vain_poll() {
  if (!is_programs_code() || ++vain_polls <= kPollsBeforeNap) {
    return false;
  }
  SharedTime* const shared = SharedTime::of_run();
  return shared != nullptr && shared->poll_in_vain();
}

auto polled(auto result) {
  if (result < 0 && errno == EAGAIN) {
    naps_after_vain_poll();
  } else if (is_programs_code() && std::exchange(vain_polls, 0) != 0) {
    if (SharedTime* const shared = SharedTime::of_run()) {
      shared->note_find();
    }
  }
  return result;
}

}  // namespace

void forget_vain_polls() { vain_polls = 0; }

// Between questions to a busy GPU, a yield would show what else this computer has to do.
WEFT_STAND_IN(int, sched_yield, ) {
  const ProcessClocks* const clocks = callers_clocks();
  const bool is_beside_work = clocks != nullptr && clocks->wall.is_in_lasting_grace();
  return naps_after_vain_poll() || is_beside_work ? 0 : WEFT_REAL(sched_yield)();
}

WEFT_STAND_IN(ssize_t, recv, int socket, void* bytes, size_t size, int flags) {
  return polled(WEFT_REAL(recv)(socket, bytes, size, flags));
}

WEFT_STAND_IN(ssize_t, recvmsg, int socket, msghdr* message, int flags) {
  return polled(WEFT_REAL(recvmsg)(socket, message, flags));
}

WEFT_STAND_IN(int, accept, int socket, sockaddr* address, socklen_t* size) {
  return polled(WEFT_REAL(accept)(socket, address, size));
}

}  // namespace weft::cuda::clocks
