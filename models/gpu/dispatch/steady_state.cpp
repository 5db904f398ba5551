#include "models/gpu/dispatch/steady_state.h"

#include <algorithm>
#include <cmath>

#include "models/gpu/sm/sub_core.h"
#include "models/memory/request.h"

namespace weft {
namespace {

// Of each half of a stretch.
constexpr std::size_t kFewestWaves = 3;
constexpr Cycles kFewestCycles{20'000};
constexpr double kMostDisagreement = 0.015;
constexpr std::size_t kMostMarks = 512;

bool agree(double first, double second) {
  return std::abs(first - second) <= kMostDisagreement * std::max(first, second);
}

double issue_rate(const WorkTotals& work) {
  return work.issued() / static_cast<double>(work.cycles.count());
}

double instructions_per_block(const WorkTotals& work) {
  return static_cast<double>(work.instructions) / static_cast<double>(work.blocks);
}

}  // namespace

WorkTotals WorkTotals::since(const WorkTotals& earlier) const {
  WorkTotals work{cycles - earlier.cycles, blocks - earlier.blocks,
                  instructions - earlier.instructions, counters};
  for (auto& [name, count] : work.counters) {
    count = std::max(0.0, count - earlier.counters.at(name));
  }
  return work;
}

std::optional<WorkTotals> SteadyState::add(WorkTotals totals) {
  if (!origin_) {
    origin_ = std::move(totals);
    return std::nullopt;
  }
  if (marks_.empty() && !has_settled(totals.since(*origin_))) {
    return std::nullopt;
  }
  marks_.push_back(std::move(totals));
  if (marks_.size() > kMostMarks) {
    marks_.pop_front();
  }
  // The halves grow with the time that it takes, which evens out noise, and leave early waves out.
  const std::size_t last = marks_.size() - 1;
  const std::size_t half = std::max(kFewestWaves, last / 3);
  if (2 * half > last) {
    return std::nullopt;
  }
  const WorkTotals first = marks_[last - half].since(marks_[last - 2 * half]);
  const WorkTotals second = marks_[last].since(marks_[last - half]);
  if (first.cycles < kFewestCycles || first.blocks == 0 || second.blocks == 0 ||
      !agree(issue_rate(first), issue_rate(second)) ||
      !agree(instructions_per_block(first), instructions_per_block(second))) {
    return std::nullopt;
  }
  return marks_[last].since(marks_[last - 2 * half]);
}

bool SteadyState::has_settled(const WorkTotals& work) const {
  const auto count = [&](const char* name) { return work.counters.at(name); };
  const auto l2_size = static_cast<double>(gpu_.l2_size.count());
  const auto cycles = static_cast<double>(work.cycles.count());
  const double l2_bytes = kSectorBytes * (count("l2.read_sectors") + count("l2.written_sectors"));
  // A new line causes at most one read and one write, so by then the L2 has been filled anew.
  const bool has_turned_over =
      count("dram.read_bytes") + count("dram.written_bytes") >= 2 * l2_size;
  // So much traffic without that means that the kernel's data stay in the L2.
  const bool reuses = l2_bytes >= 8 * l2_size;
  // Or it does not matter: the SMs are the limit, and would be if every access missed.
  const double sm_cycles = std::max(
      std::max({work.issued(), count("sm.alu_cycles"), count("sm.multiply_cycles")}) / kSubCores,
      count("lsu.busy_cycles"));
  const bool is_bound_by_sms = sm_cycles >= 0.75 * cycles * gpu_.sms &&
                               l2_bytes <= 0.25 * cycles * gpu_.dram_bytes_per_cycle;
  return has_turned_over || reuses || is_bound_by_sms || l2_bytes == 0;
}

}  // namespace weft
