// Tells NCCL's profiler of kernels on all GPUs, with the events and in the order that NCCL does.
#include <dlfcn.h>

#include <string>
#include <vector>

#include "tests/programs/checks.h"
#include "tools/cuda/nccl/profiler_interface.h"

using namespace weft::cuda::nccl;

// These are NCCL's.
static_assert(offsetof(EventDescription, collective.count) == 56 &&
              offsetof(EventDescription, collective.algorithm) == 88 &&
              offsetof(EventDescription, collective.plan) == 104 &&
              offsetof(EventDescription, peer.peer) == 56 &&
              offsetof(EventDescription, peer.plan) == 64);

__global__ void communicate(unsigned cycles) { pause_for(cycles); }

const Profiler* profiler = nullptr;

struct Rank {
  int gpu;
  void* context;
  cudaStream_t stream;

  [[nodiscard]] void* start(EventDescription event) const {
    void* handle = nullptr;
    profiler->start_event(context, &handle, &event);
    return handle;
  }
};

void stop(void* handle) {
  if (handle != nullptr) {
    profiler->stop_event(handle);
  }
}

EventDescription event_of(EventKind kind, void* parent = nullptr) {
  EventDescription event{};
  event.kind = kind;
  event.parent = parent;
  return event;
}

/// One rank's kernel.
struct Plan {
  const Rank* rank;
  std::vector<EventDescription> tasks;

  void add_collective(void* group, const char* function, std::size_t count, const char* algorithm) {
    EventDescription task = event_of(kCollectiveTask, call(kCollectiveCall, group));
    task.collective = {0, function, nullptr,   nullptr, count, 0, "ncclFloat32",
                       1, 1,        algorithm, "LL"};
    tasks.push_back(task);
  }

  void add_peer(void* group, const char* function, int peer) {
    EventDescription task = event_of(kPeerTask, call(kPeerCall, group));
    task.peer = {function, nullptr, "ncclBfloat16", 100, peer};
    tasks.push_back(task);
  }

  void launch(void* group, unsigned cycles) const {
    check(cudaSetDevice(rank->gpu));
    void* const handle = rank->start(event_of(kKernelLaunch, group));
    communicate<<<1, 1, 0, rank->stream>>>(cycles);
    stop(handle);
  }

  void tell() const {
    void* const plan = rank->start(event_of(kPlan));
    for (EventDescription task : tasks) {
      (task.kind == kPeerTask ? task.peer.plan : task.collective.plan) = plan;
      stop(rank->start(task));
    }
    stop(plan);
  }

  /// As where a proxy takes part.
  void tell_from_host_function() {
    check(cudaLaunchHostFunc(
        rank->stream, [](void* plan) { static_cast<Plan*>(plan)->tell(); }, this));
  }

 private:
  [[nodiscard]] void* call(EventKind kind, void* group) const {
    void* const handle = rank->start(event_of(kind, group));
    stop(handle);
    return handle;
  }
};

void* start_group(const Rank& rank, bool is_captured) {
  EventDescription event = event_of(kCallGroup);
  event.is_captured = is_captured;
  return rank.start(event);
}

/// One group of calls for all ranks, in which `fill` gives each its tasks.
template <class Fill>
void run_group(const std::vector<Rank>& ranks, Fill fill) {
  void* const group = start_group(ranks[0], false);
  for (const Rank& rank : ranks) {
    Plan plan{&rank};
    fill(plan, group);
    plan.launch(group, 50'000);
    plan.tell();
  }
  stop(group);
}

/// A group with two kernels, in a graph that runs three times.
void run_graph(const Rank& rank, bool has_proxy) {
  check(cudaSetDevice(rank.gpu));
  check(cudaStreamBeginCapture(rank.stream, cudaStreamCaptureModeGlobal));
  void* const group = start_group(rank, true);
  std::vector<Plan> plans{{&rank}, {&rank}};
  plans[0].add_collective(group, "AllReduce", 1000, "TREE");
  plans[1].add_collective(group, "ReduceScatter", 1000, "RING");
  for (Plan& plan : plans) {
    if (has_proxy) {
      plan.tell_from_host_function();
    }
  }
  for (const Plan& plan : plans) {
    plan.launch(group, &plan == plans.data() ? 10'000 : 100'000);
    if (!has_proxy) {
      plan.tell();
    }
  }
  stop(group);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check(cudaStreamEndCapture(rank.stream, &graph));
  check(cudaGraphInstantiate(&instance, graph, 0));
  for (unsigned launch = 0; launch < 3; ++launch) {
    check(cudaGraphLaunch(instance, rank.stream));
  }
  check(cudaStreamSynchronize(rank.stream));
}

void run_calls(const std::vector<Rank>& ranks) {
  const int count = static_cast<int>(ranks.size());
  for (unsigned repeat = 0; repeat < 2; ++repeat) {
    run_group(ranks, [](Plan& plan, void* group) {
      plan.add_collective(group, "AllReduce", 1000, "RING");
    });
  }
  communicate<<<1, 1>>>(0);  // It is no collective.
  run_group(ranks, [&](Plan& plan, void* group) {
    for (int peer = 0; peer < count; ++peer) {
      plan.add_peer(group, "Send", peer);
      plan.add_peer(group, "Recv", peer);
    }
  });
}

int main(int /*count*/, char** words) {
  const std::string mode = words[1];
  void* const library = dlopen(std::getenv("NCCL_PROFILER_PLUGIN"), RTLD_NOW);
  if (library != nullptr) {
    profiler = static_cast<const Profiler*>(dlsym(library, "ncclProfiler_v5"));
  }
  if (profiler == nullptr) {
    std::printf("no profiler in %s\n", std::getenv("NCCL_PROFILER_PLUGIN"));
    return 1;
  }
  int gpus = 0;
  int mask = 0;
  check(cudaGetDeviceCount(&gpus));
  std::vector<Rank> ranks;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    check(cudaSetDevice(gpu));
    ranks.push_back({gpu, nullptr, new_stream(cudaStreamNonBlocking)});
    profiler->begin(&ranks.back().context, 77, &mask, nullptr, 1, gpus, gpu, nullptr);
  }
  std::printf("mask %#x\n", mask);
  if (mode == "calls") {
    run_calls(ranks);
  }
  for (const Rank& rank : ranks) {
    if (mode != "calls") {
      run_graph(rank, mode == "proxy");
    }
    check(cudaStreamSynchronize(rank.stream));
    profiler->end(rank.context);
  }
  check(cudaDeviceSynchronize());
}
