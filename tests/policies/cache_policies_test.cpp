#include <algorithm>
#include <list>
#include <random>
#include <set>

#include "models/memory/cache_tags.h"
#include "tests/policies/catalog.h"

namespace weft::test {
namespace {

using Lines = std::vector<std::uint64_t>;

CacheTags tags_with(const std::string& replacement, unsigned sets, unsigned ways) {
  CounterOwner owner;
  CacheTags tags({{}, PolicyChoice<Replacement>(replacement)}, owner, "l2");
  tags.reset(sets, ways);
  return tags;
}

/// The lines that one set of three holds at the end.
Lines survivors(const std::string& replacement, const Lines& uses) {
  CacheTags tags = tags_with(replacement, 1, 3);
  for (const std::uint64_t line : uses) {
    tags.use(line);
  }
  std::set<std::uint64_t> held(uses.begin(), uses.end());
  std::erase_if(held, [&](std::uint64_t line) { return !tags.find(line); });
  return {held.begin(), held.end()};
}

TEST(Replacement, EachPolicyGivesUpItsOwnChoice) {
  EXPECT_THAT(survivors("lru", {1, 2, 3, 1, 4}), ElementsAre(1, 3, 4));
  EXPECT_THAT(survivors("fifo", {1, 2, 3, 1, 4}), ElementsAre(2, 3, 4));
  EXPECT_THAT(survivors("lru", {1, 1, 2, 3, 4, 5}), ElementsAre(3, 4, 5));
  EXPECT_THAT(survivors("srrip", {1, 1, 2, 3, 4, 5}), ElementsAre(1, 4, 5));
}

TEST(Replacement, LruAgreesWithAList) {
  std::mt19937 random(1);
  CacheTags tags = tags_with("lru", 1, 5);
  std::list<std::uint64_t> youngest_first;
  for (unsigned step = 0; step < 1000; ++step) {
    const std::uint64_t line = random() % 9;
    ASSERT_EQ(tags.use(line).hit, youngest_first.remove(line) == 1) << step;
    youngest_first.push_front(line);
    youngest_first.resize(std::min<std::size_t>(youngest_first.size(), 5));
  }
}

TEST(Replacement, WhatFitsStaysUnderEveryPolicyAndAfterAnyReset) {
  std::mt19937 random(2);
  for (const std::string& name : policies_of<Replacement>()) {
    CacheTags tags = tags_with(name, 1, 1);
    for (const auto& [sets, ways] : {std::pair{7U, 3U}, {2U, 16U}, {5U, 1U}}) {
      tags.reset(sets, ways);
      std::set<std::uint64_t> seen;
      for (unsigned step = 0; step < 200; ++step) {
        const std::uint64_t line = random() % tags.slots();
        ASSERT_EQ(tags.use(line).hit, !seen.insert(line).second) << name;
      }
      for (unsigned step = 0; step < 200; ++step) {
        const std::uint64_t line = random() % 1000;
        const CacheTags::Slot slot = tags.use(line).slot;
        ASSERT_EQ(tags.find(line), slot) << name;
      }
    }
  }
}

TEST(CacheTags, ARangeOfLinesTakesTheLowestSlots) {
  CacheTags tags = tags_with("lru", 7, 4);
  std::set<CacheTags::Slot> slots;
  for (std::uint64_t line = 0; line < 14; ++line) {
    slots.insert(tags.use(line).slot);
  }
  EXPECT_EQ(slots.size(), 14U);
  EXPECT_EQ(*slots.rbegin(), 13U);
}

/// How many of 100 items for each place the fullest place gets. No two may collide.
unsigned heaviest_load(const std::string& name, unsigned count, std::uint64_t stride) {
  const Interleave mapping(PolicyChoice<AddressMapping>(name), count);
  std::set<std::pair<unsigned, std::uint64_t>> places;
  std::vector<unsigned> loads(count);
  for (std::uint64_t item = 0; item < std::uint64_t{100} * count; ++item) {
    const auto [index, round] = mapping.place_of(item * stride);
    places.emplace(index, round);
    ++loads.at(index);
  }
  EXPECT_EQ(places.size(), 100 * count) << name;
  return std::ranges::max(loads);
}

TEST(AddressMapping, AllSpreadARangeEvenlyButOnlyTheHashSpreadsAStride) {
  for (const unsigned count : {1U, 7U, 16U, 80U}) {
    for (const std::string& name : policies_of<AddressMapping>()) {
      EXPECT_EQ(heaviest_load(name, count, 1), 100U) << name;
    }
    EXPECT_LT(heaviest_load("hashed", count, 1024), 150U);
  }
  EXPECT_EQ(heaviest_load("modulo", 16, 1024), 1600U);
}

}  // namespace
}  // namespace weft::test
