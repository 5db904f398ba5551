// Version 5 of NCCL's interface to a profiler, as far as it is used here. NCCL has it from 2.28 on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::cuda::nccl {

/// Each is a bit of the mask with which a profiler asks for events.
enum EventKind : std::uint64_t {
  kPlan = 1 << 0,  ///< The tasks of one kernel, which NCCL calls a group.
  kCollectiveTask = 1 << 1,
  kPeerTask = 1 << 2,
  kCallGroup = 1 << 8,  ///< From ncclGroupStart to ncclGroupEnd, or one call outside those.
  kCollectiveCall = 1 << 9,
  kPeerCall = 1 << 10,
  kKernelLaunch = 1 << 11
};

struct CollectiveTask {
  std::uint64_t sequence;
  const char* function;
  const void* input;
  void* output;
  std::size_t count;
  int root;
  const char* type;
  std::uint8_t channels;
  std::uint8_t warps;
  const char* algorithm;
  const char* protocol;
  void* plan;
};

struct PeerTask {
  const char* function;
  void* buffer;
  const char* type;
  std::size_t count;
  int peer;
  std::uint8_t channels;
  void* plan;
};

struct EventDescription {
  EventKind kind;
  void* parent;  ///< The handle of a task's call, and of a call's or a launch's group.
  int rank;
  union {
    bool is_captured;  ///< Of a group of calls.
    CollectiveTask collective;
    PeerTask peer;
  };
};

/// Each function returns 0 for success.
struct Profiler {
  const char* name;
  int (*begin)(void** context, std::uint64_t communicator, int* mask, const char* label, int nodes,
               int ranks, int rank, void* logger);
  int (*start_event)(void* context, void** handle, EventDescription* event);
  int (*stop_event)(void* handle);
  int (*note_state)(void* handle, int state, void* details);
  int (*end)(void* context);
};

}  // namespace weft::cuda::nccl
