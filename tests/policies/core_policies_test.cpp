#include "models/gpu/block_dispatch.h"
#include "models/gpu/sm/sub_core.h"
#include "tests/policies/catalog.h"

namespace weft::test {
namespace {

/// Which of the warps a, b and c issues in each cycle, if each stalls for so long after an issue.
/// The first two share a block.
std::string issue_order(const std::string& scheduler, const std::array<int, 3>& stalls,
                        const std::array<int, 3>& first_ready = {}, bool yields = false) {
  SubCore sub_core;
  sub_core.schedule_with(PolicyChoice<WarpScheduler>(scheduler).make());
  std::array<Warp, 3> warps{};
  std::vector<ResidentBlock> blocks(2);
  for (std::size_t index = 0; index < warps.size(); ++index) {
    warps.at(index).block = &blocks.at(index / 2);
    warps.at(index).last_issue = Cycles{-1};
    sub_core.add(warps.at(index));
    warps.at(index).ready = Cycles{first_ready.at(index)};
    sub_core.update(warps.at(index), Pipe::Alu);
  }
  std::string order;
  for (Cycles cycle; cycle < 8_cycles; cycle += 1_cycles) {
    Warp* warp = sub_core.pick(cycle);
    order += warp != nullptr ? static_cast<char>('a' + warp->rank) : '-';
    if (warp != nullptr) {
      sub_core.begin_issue(*warp, yields, Pipe::Alu, cycle + 1_cycles);
      warp->last_issue = cycle;
      warp->ready = cycle + Cycles{stalls.at(warp->rank)};
      sub_core.update(*warp, Pipe::Alu);
    }
  }
  return order;
}

TEST(WarpScheduler, EachPolicyHasItsOwnOrder) {
  EXPECT_EQ(issue_order("greedy-then-oldest", {2, 2, 2}), "abababab");
  EXPECT_EQ(issue_order("greedy-then-youngest", {2, 2, 2}), "cbcbcbcb");
  EXPECT_EQ(issue_order("round-robin", {2, 2, 2}), "abcabcab");
  EXPECT_EQ(issue_order("round-robin", {1, 9, 1}), "abcacaca");
  EXPECT_EQ(issue_order("greedy-then-oldest", {1, 1, 1}, {1, 0, 1}), "bbbbbbbb");
  EXPECT_EQ(issue_order("greedy-then-oldest", {1, 1, 1}, {}, true), "aaaaaaaa");
  EXPECT_EQ(issue_order("oldest-block-first", {1, 1, 1}, {}, true), "abababab");
  EXPECT_EQ(issue_order("oldest-block-first", {3, 3, 1}, {}, true), "abcabcab");
}

TEST(WarpScheduler, NonePicksAStalledWarpOrWastesACycle) {
  for (const std::string& name : policies_of<WarpScheduler>()) {
    EXPECT_EQ(issue_order(name, {9, 3, 9}, {2, 1, 5}), "-ba-bc-b") << name;
  }
}

/// The SM of each block, until three SMs with room for these many are full.
std::string placements(const std::string& name, const std::array<unsigned, 3>& free_blocks) {
  const auto policy = PolicyChoice<BlockDispatch>(name).make();
  const isa::LaunchShape shape;
  const SmResources need{1, 0, 0, {}};
  const SmResources capacity{4, 0, 0, {}};
  std::vector<SmResources> room(free_blocks.size());
  for (std::size_t sm = 0; sm < room.size(); ++sm) {
    room[sm].blocks = free_blocks.at(sm);
  }
  std::string sms;
  while (const auto sm = policy->place({shape, sms.size(), need, capacity, room})) {
    if (!room.at(*sm).covers(need)) {
      return "overfull";
    }
    room[*sm] -= need;
    sms += std::to_string(*sm);
  }
  return sms;
}

TEST(BlockDispatch, EachPolicyFillsTheGpuInItsOwnOrder) {
  EXPECT_EQ(placements("round-robin", {3, 1, 2}), "012020");
  EXPECT_EQ(placements("packed", {3, 1, 2}), "000122");
  for (const std::string& name : policies_of<BlockDispatch>()) {
    EXPECT_EQ(placements(name, {0, 2, 0}), "11") << name;
  }
}

}  // namespace
}  // namespace weft::test
