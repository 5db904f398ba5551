#include <fmt/format.h>

#include "sim/report/collectives.h"
#include "tests/support/test_machine.h"
#include "tools/cuda/nccl/kernel_tasks.h"

namespace weft::test {
namespace {

using cuda::nccl::KernelTasks;

cuda::nccl::CollectiveTask nccl_task(const char* function, std::size_t count, const char* type,
                                     const char* protocol = "SIMPLE") {
  return {0, function, nullptr, nullptr, count, 0, type, 1, 1, "RING", protocol, nullptr};
}

Strings collectives_in(const KernelTasks& tasks) {
  Strings texts;
  for (const Collective& one : tasks.collectives()) {
    texts.push_back(
        fmt::format("{}, {}, {}", operation_text(one), algorithm_text(one), one.size.count()));
  }
  return texts;
}

/// Rank 1 moves 12 bytes to or from each of these.
Strings of_peers(unsigned ranks, const std::vector<int>& to, const std::vector<int>& from) {
  KernelTasks tasks(1, ranks);
  for (const auto& [function, peers] : {std::pair{"Send", to}, std::pair{"Recv", from}}) {
    for (const int peer : peers) {
      tasks.add(cuda::nccl::PeerTask{function, nullptr, "ncclInt32", 3, peer, 1, nullptr});
    }
  }
  return collectives_in(tasks);
}

TEST(NcclTasks, HaveTheSizesThatNcclTestsPrints) {
  KernelTasks tasks(0, 4);
  tasks.add(nccl_task("AllReduce", 10, "ncclFloat64"));
  tasks.add(nccl_task("AllGather", 10, "ncclInt8"));
  tasks.add(nccl_task("ReduceScatter", 10, "ncclBfloat16"));
  tasks.add(nccl_task("Broadcast", 10, "Unknown"));
  tasks.add(nccl_task("Reduce", 10, "ncclFloat8e4m3"));
  tasks.add(nccl_task("Invalid", 10, nullptr));
  EXPECT_THAT(collectives_in(tasks),
              ElementsAre("all-reduce, ring, Simple, 80", "all-gather, ring, Simple, 40",
                          "reduce-scatter, ring, Simple, 80", "broadcast, ring, Simple, 10",
                          "reduce, ring, Simple, 10"));
}

TEST(NcclTasks, ThatDifferOnlyInSizeAreOne) {
  KernelTasks tasks(0, 2);
  tasks.add(nccl_task("AllReduce", 10, "ncclFloat32"));
  tasks.add(nccl_task("AllReduce", 1, "ncclFloat32", "LL128"));
  tasks.add(nccl_task("AllReduce", 5, "ncclFloat16"));
  EXPECT_THAT(collectives_in(tasks),
              ElementsAre("2 x all-reduce, ring, Simple, 50", "all-reduce, ring, LL128, 4"));
}

TEST(NcclTasks, SendsAndReceivesAreNamedByWhomTheyReach) {
  EXPECT_THAT(of_peers(2, {0, 1}, {0, 1}), ElementsAre("all-to-all, point-to-point, 24"));
  EXPECT_THAT(of_peers(4, {0, 2, 3}, {0, 2, 3}), ElementsAre("all-to-all, point-to-point, 48"));
  EXPECT_THAT(of_peers(2, {0}, {0}), ElementsAre("send-receive, point-to-point, 12"));
  EXPECT_THAT(of_peers(3, {0, 2}, {0, 2}), ElementsAre("send-receive, point-to-point, 24"));
  EXPECT_THAT(of_peers(4, {0, 2, 3}, {}), ElementsAre("send, point-to-point, 36"));
  EXPECT_THAT(of_peers(4, {}, {0}), ElementsAre("receive, point-to-point, 12"));
}

}  // namespace
}  // namespace weft::test
