// What a machine did during a run.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/core/counter.h"
#include "sim/isa/executor/grid.h"
#include "sim/memory/address.h"
#include "sim/runtime/collective.h"
#include "sim/runtime/flips.h"
#include "sim/runtime/paging_record.h"

namespace weft {

struct Interval {
  Time start;
  Time end;

  [[nodiscard]] Time length() const { return end - start; }
};

/// How much of a launch was timed, in a run that asked for sampling.
struct KernelSampling {
  std::uint64_t timed_blocks = 0;
  std::uint64_t untimed_blocks = 0;
  Time extrapolated{};  ///< What the untimed blocks add.
  /// How far off that may be. A timed launch has that of the untimed ones before it, if it differs.
  Time error{};
  bool met_other_work = false;
  /// Without untimed blocks, the reason: the end of a sentence about the kernel.
  std::string obstacle{};
};

/// A launch's size, its code, and what each of its blocks takes. A card tells only the first.
struct KernelShape {
  isa::Dim3 grid;
  isa::Dim3 block;
  std::optional<unsigned> registers{};  ///< Of a thread.
  std::optional<Bytes> shared{};        ///< Static and dynamic together.
  std::string code_digest{};            ///< As its listing has it.

  static KernelShape of(const isa::Grid& launch);
};

/// What the timing model has put down to one launch. Its last write-backs still add to it after its
/// end, so all who have its record share this.
struct KernelTally {
  /// The names of its GPU's counters, without the GPU's own, in sorted order.
  std::shared_ptr<std::vector<std::string>> names;
  std::vector<std::uint64_t> counts;
  FlipsByPath flips{};
  std::optional<Time> to_first_block{};  ///< From its start.
  std::string bound{};                   ///< As for a whole run. Empty until it has ended.

  /// Zero for a counter that it does not have.
  [[nodiscard]] std::uint64_t count_of(std::string_view name) const;
};

struct KernelRecord {
  std::string name;
  GpuId gpu;
  unsigned queue;
  KernelShape shape{};
  std::optional<std::uint64_t> warp_instructions{};
  std::optional<Interval> when{};
  bool has_ended = true;  ///< If not, the instructions are those of the blocks that have.
  std::optional<KernelSampling> sampling{};
  std::shared_ptr<KernelTally> tally{};  ///< Only from the timing model, as is the energy.
  double joules = 0;
  std::uint64_t launch = 0;  ///< Counted from 0 over all GPUs, in the order of the run's calls.

  [[nodiscard]] bool was_sampled() const { return sampling && sampling->untimed_blocks != 0; }
};

struct CopyRecord {
  std::optional<GpuId> from;  ///< None for the host.
  std::optional<GpuId> to;
  Bytes size;
  GpuId gpu;  ///< The queue's.
  unsigned queue;
  std::optional<Interval> when;
  bool is_memset = false;    ///< Then `from` is the same as `to`, and nothing is read.
  bool is_pageable = false;  ///< Whether it includes the host's own copying.
};

/// One direction of a link.
struct LinkRecord {
  std::string from;
  std::string to;
  Bandwidth rate;
  Bytes payload;
  Bytes wire;  ///< With packet overhead.
  Time busy;
  std::uint64_t packets = 0;
  double joules = 0;
  Bytes pages{};  ///< Of the payload, what was pages on the move.
};

/// One of a GPU's parts, with how long it was in use. For parts that exist many times, the mean.
struct PartUse {
  std::string name;
  Time busy;
};

/// What a GPU's use is measured against.
struct GpuPeaks {
  Bandwidth dram;
  Frequency clock;
  std::uint64_t resident_warps = 0;  ///< In all SMs.
  unsigned issue_slots = 0;          ///< Warp instructions that can start in one cycle.
  double l2_width = 0;               ///< Bytes a cycle, of all slices.
};

/// How long each of a GPU's parts had been in use by a moment of the run.
struct UseSample {
  Time when;
  std::vector<PartUse> parts;
};

struct EnergyShare {
  std::string part;
  double joules = 0;
};

struct GpuRecord {
  Time computing;  ///< While any kernel ran.
  Time copying;    ///< While any of its copy engines ran.
  std::vector<PartUse> parts;
  GpuPeaks peaks{};
  std::vector<UseSample> samples{};  ///< In order of time. Only with `keeps_detail`.
  std::vector<EnergyShare> energy{};
  std::vector<double> watts{};  ///< The mean in each of some equal steps of the run.

  [[nodiscard]] double joules() const;
};

/// What one instruction of a kernel cost, over all its launches.
struct InstructionUse {
  std::string text;
  std::string source;  ///< FILE:LINE, or empty.
  std::uint64_t issued = 0;
  std::uint64_t global_bytes = 0;  ///< What its threads asked of global and local memory.
  /// Warp cycles spent waiting to issue it, by the name of the `stall.` counter.
  std::map<std::string_view, std::uint64_t> stalls{};
};

struct KernelCode {
  std::string name;
  std::vector<InstructionUse> instructions;  ///< In order of address.
};

/// A stretch on one of the timeline's tracks.
struct Span {
  std::string group;
  std::string track;
  std::string name;
  Interval when;
};

/// The name of the spans on a part's track.
constexpr std::string_view kPartAtWork = "at work";

/// The time of the critical path that one resource is blamed for.
struct PathPart {
  std::string kind;  ///< One of `bound`'s, or a part of a GPU.
  std::string name;  ///< Which link, call, kernel or latency.
  Time time;
};

struct Finding {
  std::string kind;
  std::string message;
};

/// What an observer has to show. It appears in the summary, the JSON and the page.
struct ResultTable {
  using Cell = std::variant<std::string, std::uint64_t, double>;

  std::string name;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows{};  ///< Each has a cell for each column.
};

/// A counter of a part, a policy, an observer or a workload, summed over all GPUs.
struct AddedCounter {
  std::string unit;
  std::string description;
  std::uint64_t total = 0;
};

/// Of a run of which only a region was timed.
struct RegionRecord {
  std::string choice;  ///< As the user has written it.
  std::string warmth;
  std::uint64_t stretches = 0;  ///< Which results put end to end.
  std::uint64_t untimed_launches = 0;
  std::uint64_t untimed_instructions = 0;
  std::string miss{};  ///< If it has matched nothing: what there is.
};

/// Times count from the start of the run. A backend without timing leaves them all out.
struct Activity {
  std::optional<Time> duration;
  Time host_busy;  ///< In API calls, not counting waits.
  Time host_work;  ///< In the host program's own work.
  std::vector<KernelRecord> kernels;
  std::vector<CopyRecord> copies;
  std::vector<LinkRecord> links;
  std::vector<GpuRecord> gpus;
  std::vector<Span> spans;
  std::vector<PathPart> critical_path;  ///< Its times add up to the duration.
  std::vector<KernelCode> code;         ///< Of each kernel that ran. Only with `keeps_detail`.
  std::map<std::string, std::uint64_t> counters;
  std::map<std::string, AddedCounter> added_counters;  ///< They are among `counters` too.
  std::vector<ResultTable> tables;
  std::vector<Finding> findings;  ///< What the machine itself has noticed.
  std::optional<RegionRecord> region;
  std::optional<PagingRecord> paging;  ///< Only from the timing model, as is the traffic.
  std::vector<TrafficRecord> traffic;
  std::vector<CollectiveLaunch> collectives;  ///< In the order of their launches.

  /// Adds a count to those of its name. `owner` is a GPU, the host or nothing.
  void add_counter(std::string_view owner, const Counter& counter);

  /// For each GPU, what it has counted for copies and for other GPUs: all that no kernel has.
  [[nodiscard]] std::vector<std::map<std::string, std::uint64_t>> counters_outside_kernels() const;
  [[nodiscard]] bool has_missed_region() const { return region && !region->miss.empty(); }
  /// Unified GPUs have several of `kernels` for each.
  [[nodiscard]] std::size_t launches() const;
  /// Of all GPUs.
  [[nodiscard]] double joules() const;
  /// None if the backend cannot count them.
  [[nodiscard]] std::optional<std::uint64_t> warp_instructions() const;
};

/// "gpu2", or "host".
std::string place_name(std::optional<GpuId> gpu);

/// The time that at least one of the intervals covers.
Time covered_time(std::vector<Interval> intervals);

}  // namespace weft
