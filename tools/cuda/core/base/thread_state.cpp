#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

}  // namespace weft::cuda
