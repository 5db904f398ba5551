#include "workloads/suite/collective/inboxes.h"

namespace weft::suite::collective {

static_assert(kMostRanks == kMaxGpus);

Inboxes::Inboxes(Team& team, const Layout& layout)
    : flag_words_(layout.blocks * flags_for(team.size()) * kLine), values_(layout.values) {
  Runtime& runtime = team.runtime();
  const std::vector<std::byte> lowered(flag_words_ * sizeof(unsigned));
  const Bytes size = Bytes{lowered.size()} + Bytes{sizeof(float)} * values_ * 2;
  for (unsigned rank = 0; rank < team.size(); ++rank) {
    Address start;
    if (layout.is_on_host) {
      start = Address::of(runtime.allocate_pinned(size).data());
      std::ranges::copy(lowered, start.host_pointer());
    } else {
      start = runtime.allocate(GpuId{rank}, size);
      runtime.copy(team.stream_of(GpuId{rank}), start, Address::of(lowered.data()),
                   Bytes{lowered.size()});
    }
    starts_.at(rank) = {start.value()};
  }
  team.wait();
}

void Inboxes::take_turn(Arguments& job) {
  job.inboxes = starts_;
  job.turn = ++turns_;
  job.first_place = flag_words_ + turns_ % 2 * values_;
}

bool are_all_peers(const Runtime& runtime) {
  for (unsigned from = 0; from < runtime.gpu_count(); ++from) {
    for (unsigned to = 0; to < runtime.gpu_count(); ++to) {
      if (runtime.peer_access(GpuId{from}, GpuId{to}) == PeerAccess::None) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace weft::suite::collective
