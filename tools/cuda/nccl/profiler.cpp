// The profiler that NCCL loads, from NCCL_PROFILER_PLUGIN. It tells the machine what NCCL's kernels
// do. It makes no CUDA call, and asks for none of the events for which NCCL would add work.
//
// NCCL tells a kernel's tasks apart from its launch: as a rule just after it, but where a proxy
// takes part, from a host function, and then again at each launch of a graph. Both lead back to the
// group of calls, and come in the order of that group's kernels.
#include <deque>
#include <map>
#include <mutex>

#include "tools/cuda/core/base/thread_state.h"
#include "tools/cuda/core/link/pending_marks.h"
#include "tools/cuda/nccl/kernel_tasks.h"

namespace weft::cuda::nccl {
namespace {

/// One rank of a communicator.
struct Member {
  std::uint64_t communicator;
  unsigned rank;
  unsigned ranks;
};

/// What a handle points to.
class OpenEvent {
 public:
  virtual ~OpenEvent() = default;
  virtual void stop() {}
};

class CallGroup final : public OpenEvent {
 public:
  /// It lasts for ever, since a graph may refer to it at any time.
  static CallGroup* make(bool is_captured) {
    static auto* const all = new std::deque<CallGroup>;
    const std::lock_guard lock(guard());
    CallGroup& group = all->emplace_back();
    group.is_captured_ = is_captured;
    return &group;
  }

  CollectiveTag tag_for_launch(const Member& member) {
    const std::lock_guard lock(guard());
    Kernels& own = kernels_[&member];
    return own.tag_of(member, own.launched++);
  }

  /// None if these tasks have been told before.
  std::optional<CollectiveTag> tag_for_tasks(const Member& member) {
    const std::lock_guard lock(guard());
    Kernels& own = kernels_[&member];
    if (is_captured_ && own.described == own.launched) {
      return std::nullopt;
    }
    return own.tag_of(member, own.described++);
  }

 private:
  struct Kernels {
    std::vector<unsigned> numbers;
    std::size_t launched = 0;
    std::size_t described = 0;

    CollectiveTag tag_of(const Member& member, std::size_t nth) {
      static unsigned next_number = 0;
      if (nth == numbers.size()) {
        numbers.push_back(next_number++);
      }
      return {member.communicator, member.rank, numbers[nth]};
    }
  };

  static std::mutex& guard() {
    static std::mutex mutex;
    return mutex;
  }

  bool is_captured_ = false;
  std::map<const Member*, Kernels> kernels_;
};

/// While it is open, the thread's launches have a tag.
class KernelLaunch final : public OpenEvent {
 public:
  explicit KernelLaunch(const CollectiveTag& tag) { this_thread().collective = tag; }
  void stop() override {
    this_thread().collective.reset();
    delete this;
  }
};

class Plan final : public OpenEvent {
 public:
  explicit Plan(const Member& member) : member_(member), tasks_(member.rank, member.ranks) {}

  /// `group` is null for a task that NCCL has made without telling of its call.
  void add(const auto& task, CallGroup* group) {
    group_ = group != nullptr ? group : group_;
    tasks_.add(task);
  }

  void stop() override {
    if (const auto tag = group_ != nullptr ? group_->tag_for_tasks(member_) : std::nullopt) {
      for (const Collective& collective : tasks_.collectives()) {
        note_collective({*tag, collective});
      }
    }
    delete this;
  }

 private:
  const Member& member_;
  KernelTasks tasks_;
  CallGroup* group_ = nullptr;
};

template <class Event>
Event* event_at(void* handle) {
  return dynamic_cast<Event*>(static_cast<OpenEvent*>(handle));
}

OpenEvent* start(const Member& member, const EventDescription& event) {
  // A call's handle is that of its group.
  auto* const group = event_at<CallGroup>(event.parent);
  const auto add_task = [&](const auto& task) {
    if (auto* const plan = event_at<Plan>(task.plan)) {
      plan->add(task, group);
    }
    return nullptr;
  };
  switch (event.kind) {
    case kCallGroup: return CallGroup::make(event.is_captured);
    case kCollectiveCall:
    case kPeerCall: return group;
    case kKernelLaunch:
      return group != nullptr ? new KernelLaunch(group->tag_for_launch(member)) : nullptr;
    case kPlan: return new Plan(member);
    case kCollectiveTask: return add_task(event.collective);
    case kPeerTask: return add_task(event.peer);
    default: return nullptr;
  }
}

int begin(void** context, std::uint64_t communicator, int* mask, const char* /*label*/,
          int /*nodes*/, int ranks, int rank, void* /*logger*/) {
  *context = new Member{communicator, static_cast<unsigned>(rank), static_cast<unsigned>(ranks)};
  *mask = kPlan | kCollectiveTask | kPeerTask | kCallGroup | kCollectiveCall | kPeerCall |
          kKernelLaunch;
  return 0;
}

int start_event(void* context, void** handle, EventDescription* event) {
  *handle = context != nullptr ? start(*static_cast<const Member*>(context), *event) : nullptr;
  return 0;
}

int stop_event(void* handle) {
  if (handle != nullptr) {
    static_cast<OpenEvent*>(handle)->stop();
  }
  return 0;
}

int note_state(void* /*handle*/, int /*state*/, void* /*details*/) { return 0; }

int end(void* context) {
  delete static_cast<Member*>(context);
  return 0;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NCCL looks for this name.
extern "C" const Profiler ncclProfiler_v5{"weftsim",  begin,      start_event,
                                          stop_event, note_state, end};

}  // namespace weft::cuda::nccl
