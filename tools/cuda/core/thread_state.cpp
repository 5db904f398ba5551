#include "tools/cuda/core/thread_state.h"

namespace weft::cudart {

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

}  // namespace weft::cudart
