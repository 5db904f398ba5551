#include "models/memory/remote/multicast_unit.h"

#include "sim/isa/semantics/joined_words.h"

namespace weft {
namespace {

constexpr SourceId kToSpread{0};
constexpr SourceId kToCollect{1};

}  // namespace

MulticastUnit::MulticastUnit(const ModuleName& name, const MulticastParams& params,
                             const MulticastTable& table)
    : Component(name),
      fabric("fabric",
             [this](Payload& payload, Leg leg, Time delay) {
               if (leg == Leg::Request) {
                 agenda_.after(delay, kToSpread, [this, &payload] { spread(payload); });
               } else {
                 agenda_.after(delay, kToCollect,
                               [this, &payload] { collect(static_cast<Branch&>(payload)); });
               }
             }),
      params_(params),
      table_(table) {}

void MulticastUnit::spread(Payload& payload) {
  MemoryRequest request;
  const Bytes size{cut_line(payload, 0, request).size()};
  const bool joins = request.is_atomic() && request.atomics->joins();
  (joins || request.is_read() ? joins_ : writes_).add();
  Job& job = jobs_.take();
  job.payload = &payload;
  job.branches.clear();
  table_.for_each_target(request.line, [&](Address line) {
    Branch& branch = *job.branches.emplace_back(&branches_.take());
    branch.job = &job;
    branch.own = request;
    if (joins) {
      branch.own.kind = AccessKind::Read;
      branch.own.atomics = nullptr;
    } else if (request.is_atomic()) {
      branch.own.atomics = &(branch.batch = *request.atomics);
    }
    branch.carry(branch.own, line, std::nullopt);
  });
  job.awaited = job.branches.size();
  const Time start =
      params_.rate ? adders_.take(now(), size * job.awaited / *params_.rate).start : now();
  for (Branch* branch : job.branches) {
    fabric.send(*branch, Leg::Request, start - now() + params_.latency);
  }
  if (job.awaited == 0) {
    finish(job);
  }
}

void MulticastUnit::collect(Branch& branch) {
  require_success(branch, *this);
  if (--branch.job->awaited == 0) {
    finish(*branch.job);
  }
}

void MulticastUnit::finish(Job& job) {
  Payload& payload = *job.payload;
  AtomicBatch* const batch = payload.get_extension<KernelAccess>()->atomics;
  if (batch != nullptr && batch->joins()) {
    for (AtomicBatch::Item& item : batch->items) {
      isa::JoinedWords joined(batch->operation);
      for (const Branch* branch : job.branches) {
        joined.add(&branch->own.data[item.offset]);
      }
      item.old = joined.value();
    }
  } else if (!job.branches.empty()) {
    // What a plain load or an atomic returns is undefined. Here it is the last GPU's word.
    Branch& last = *job.branches.back();
    if (batch != nullptr) {
      batch->items = last.batch.items;
    } else if (payload.is_read()) {
      std::ranges::copy(bytes_of(last), bytes_of(payload).begin());
    }
  }
  for (Branch* branch : job.branches) {
    branches_.give_back(*branch);
  }
  jobs_.give_back(job);
  fabric.answer(payload);
}

}  // namespace weft
