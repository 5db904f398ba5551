#include "tools/cuda/nccl/kernel_tasks.h"

#include "sim/core/text.h"

namespace weft::cuda::nccl {
namespace {

std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

/// Wider types end in their bits. NCCL has no name for unsigned bytes.
Bytes size_of(const char* type) {
  const std::string_view name = text_of(type);
  return name.ends_with("64") ? 8_B : name.ends_with("32") ? 4_B : name.ends_with("16") ? 2_B : 1_B;
}

}  // namespace

void KernelTasks::add(const CollectiveTask& task) {
  using enum CollectiveKind;
  constexpr std::array<std::pair<std::string_view, CollectiveKind>, 5> kFunctions{
      {{"AllReduce", AllReduce},
       {"AllGather", AllGather},
       {"ReduceScatter", ReduceScatter},
       {"Broadcast", Broadcast},
       {"Reduce", Reduce}}};
  const auto* const known =
      std::ranges::find(kFunctions, text_of(task.function), [](auto& one) { return one.first; });
  if (known == kFunctions.end()) {
    return;
  }
  const CollectiveKind kind = known->second;
  const bool counts_a_piece = kind == AllGather || kind == ReduceScatter;
  const std::string_view protocol = text_of(task.protocol);
  const Collective added{kind, ShortName{lower_case(text_of(task.algorithm))},
                         ShortName{protocol == "SIMPLE" ? "Simple" : protocol},
                         size_of(task.type) * task.count * (counts_a_piece ? ranks_ : 1), ranks_};
  const auto alike = std::ranges::find_if(collectives_, [&](const Collective& other) {
    return other.kind == kind && other.algorithm == added.algorithm &&
           other.protocol == added.protocol;
  });
  if (alike == collectives_.end()) {
    collectives_.push_back(added);
  } else {
    alike->size += added.size;
    ++alike->calls;
  }
}

void KernelTasks::add(const PeerTask& task) {
  Direction& direction = text_of(task.function) == "Send" ? sent_ : received_;
  direction.bytes += size_of(task.type) * task.count;
  direction.peers.insert(static_cast<unsigned>(task.peer));
}

std::vector<Collective> KernelTasks::collectives() const {
  std::vector<Collective> all = collectives_;
  if (!sent_.peers.empty() || !received_.peers.empty()) {
    all.push_back(of_peer_tasks());
  }
  return all;
}

// Among up to three ranks, an exchange with both neighbours reaches all others too.
bool KernelTasks::reaches_all(const Direction& direction) const {
  return direction.peers.contains(rank_) ? ranks_ > 1 && direction.peers.size() == ranks_
                                         : ranks_ > 3 && direction.peers.size() == ranks_ - 1;
}

Collective KernelTasks::of_peer_tasks() const {
  Collective all{.kind = CollectiveKind::SendReceive,
                 .algorithm = ShortName{"point-to-point"},
                 .size = std::max(sent_.bytes, received_.bytes),
                 .ranks = ranks_};
  if (reaches_all(sent_) && reaches_all(received_)) {
    all.kind = CollectiveKind::AllToAll;
    // Its size includes the rank's own piece, sent or not.
    all.size = Bytes{all.size.count() * ranks_ / sent_.peers.size()};
  } else if (sent_.peers.empty() || received_.peers.empty()) {
    all.kind = received_.peers.empty() ? CollectiveKind::Send : CollectiveKind::Receive;
  }
  return all;
}

}  // namespace weft::cuda::nccl
