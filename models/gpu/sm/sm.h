#pragma once

#include "models/gpu/sm/constant_cache.h"
#include "models/gpu/sm/flip_sampler.h"
#include "models/gpu/sm/instruction_cache.h"
#include "models/gpu/sm/load_store_unit.h"
#include "models/gpu/sm/sm_messages.h"
#include "models/gpu/sm/stall_counters.h"
#include "models/gpu/sm/sub_core.h"
#include "models/gpu/sm/tensor_cores.h"
#include "models/gpu/sm/thread_counters.h"

namespace weft {

/// A streaming multiprocessor: four sub-cores that issue what the control bits allow.
class Sm final : public Clocked {
 public:
  struct Params {
    SmLimits limits;
    Cycles alu_interval{2};
    Cycles multiply_interval{2};
    Cycles multiply_wide_interval{4};
    Cycles multiply_wide_pause{0};
    Cycles uniform_interval{2};
    Cycles single_interval{1};
    Cycles double_interval{2};
    Cycles function_interval{8};
    Cycles exchange_interval{4};
    Cycles reduce_interval{8};
    Cycles special_interval{1};
    Cycles control_interval{1};
    Cycles barrier_interval{0};
    Cycles start_interval{0};
    Cycles operand_window{3};
    Cycles wide_operand_window{2};
    Cycles double_latency{8};
    Cycles function_latency{17};
    Cycles check_latency{0};
    Cycles exchange_latency{27};
    Cycles reduce_latency{27};
    Cycles multiply_high_latency{0};
    Cycles branch_latency{10};
    Cycles converge_latency{0};
    Cycles return_latency{0};
    Cycles barrier_latency{15};
    Cycles special_latency{25};
    Cycles special_uniform_latency{0};
    Cycles constant_latency{30};
    ConstantCache::Params constants;
    InstructionCache::Params code;
    LoadStoreUnit::Params lsu;
    TensorCores::Params tensor;
    PolicyChoice<WarpScheduler> scheduler{};

    void describe(Schema& schema);
  };

  /// `report_latency` is that of the way to the command processor.
  Sm(const ModuleName& name, ClockDomain& domain, const Params& params, Cycles report_latency,
     const SmMemory::Surroundings& surroundings, ClusterNetwork& network);

  Input<SmOrder> orders{*this};
  Output<SmReport> reports{"reports"};
  SmMemory& memory() { return lsu_.memory(); }

  [[nodiscard]] std::uint64_t warp_instructions() const { return instructions_.value(); }

  /// Whether any write from before the latest `mark` is still on its way.
  [[nodiscard]] bool is_draining() const { return lsu_.memory().stores().done() < marked_stores_; }
  [[nodiscard]] bool has_traffic_in_cluster() const { return lsu_.has_traffic_in_cluster(); }
  void mark() { marked_stores_ = memory().stores().sent(); }

  /// After kernels that were not timed, whose code it would have kept.
  void warm_code() { code_.warm(); }

  /// While its GPU runs no kernel: frees host memory that the next one will allocate again.
  void release_memory() {
    warps_.release();
    lsu_.release_memory();
  }

 private:
  struct UnitTiming {
    Pipe pipe;
    Cycles interval;
    Cycles latency{};  ///< Where a scoreboard tracks the result, and no memory is involved.
    Cycles stall{};    ///< What it adds to the compiler's stall count.
    Cycles pause{};    ///< For which no warp of its sub-core issues after it.

    // These follow from its pipe and its traits.
    Counter* busy = nullptr;
    std::uint8_t busy_weight = 0;  ///< Zero for the pipes that are not counted.
    std::uint8_t multiplies = 0;
    bool is_plain = false;  ///< Arithmetic that the stall counts cover.
  };

  Counter* busy_counter_of(Pipe pipe);
  Cycles advance(Cycles end) override;
  [[nodiscard]] Cycles next_work() const;
  void prefetch_warps(Cycles end);
  void note_next_message() { next_message_ = std::min(orders.next_arrival(), lsu_.next_event()); }
  void take_messages(Cycles cycle);
  void obey(const SmOrder& order, Cycles cycle);
  void start_block(const SmOrder& order, Cycles cycle);
  [[nodiscard]] unsigned emptiest_sub_core() const;

  [[gnu::noinline]] void try_issue(SubCore& sub_core, Cycles cycle);
  [[gnu::always_inline]] void issue(SubCore& sub_core, Warp& warp, Cycles cycle);
  /// Executes the warp's next instruction, unless that has happened in its lead.
  isa::Step execute(Warp& warp, Cycles cycle);
  /// Takes the register banks and the pipe. Returns what that adds to the warp's stall count.
  [[gnu::always_inline]] Cycles dispatch(SubCore& sub_core, const isa::Instruction& instruction,
                                         const UnitTiming& timing, isa::BankReads banks,
                                         Cycles cycle);
  Cycles dispatch_without_lanes(SubCore& sub_core, const isa::Instruction& instruction,
                                Cycles cycle);
  /// Of an instruction that is not plain.
  void time_effects(Warp& warp, const isa::Instruction& instruction, isa::LaneMask lanes,
                    Cycles cycle);
  /// For observers, before and after the warp's step.
  void note_stalls(const SubCore& sub_core, const Warp& warp, Cycles cycle);
  void tell_issue(const Warp& warp, const isa::Instruction& instruction, const isa::Step& step,
                  Cycles cycle);
  /// Adds what jumps and the instruction cache cost to the warp's stall.
  void time_fetch(Warp& warp, const isa::Instruction& instruction, bool jumps, Cycles cycle);
  void time_result(Warp& warp, const isa::Instruction& instruction, isa::LaneMask lanes,
                   Cycles cycle);
  /// When the result of an instruction that moves no memory through the load/store unit is there.
  Cycles end_of(Warp& warp, const isa::Instruction& instruction, isa::LaneMask lanes, Cycles cycle);
  /// Returns when it enters the memory pipeline.
  Cycles cross_pipeline(Warp& warp, const isa::Instruction& instruction, unsigned passes,
                        Cycles cycle);
  /// Returns when its result is there.
  Cycles time_product(Warp& warp, const isa::Instruction& instruction, Cycles cycle);
  /// The time that an instruction sees.
  [[nodiscard]] Cycles clock_for(const isa::Instruction& instruction, Cycles cycle) const;
  /// Hands all pieces to the bulk copy unit, and returns the last one's step.
  isa::Step start_bulk_copy(Warp& warp, isa::Step first, Cycles cycle);
  void sleep(Warp& warp, Cycles cycle);
  void update_memory_pipes(unsigned sub_core, Cycles cycle);
  void reach_barrier_or_exit(Warp& warp, const isa::Step& step, Cycles cycle);
  void free_warps(ResidentBlock& block, isa::WarpMask warps, Cycles when);
  void release_later_kernel(ResidentBlock& block, Cycles cycle);
  void end_wait_for_earlier_kernel(const RunningKernel& kernel, Cycles cycle);
  /// Works out when the warp can issue next.
  [[gnu::always_inline]] void schedule(Warp& warp, SubCore& its_sub_core) {
    warp.ready = warp.state == Warp::State::Running
                     ? later(later(warp.stall_end, warp.released),
                             warp.scoreboards.clear_at(warp.next->control.wait_mask))
                     : Cycles::never();
    its_sub_core.update(warp, timing_of(*warp.next).pipe);
  }
  void schedule(Warp& warp) { schedule(warp, sub_cores_[warp.sub_core]); }
  void finish_if_done(Warp& warp, Cycles cycle);
  void finish_part(ResidentBlock& block, Cycles cycle);
  /// Before a block comes or goes.
  void count_active_cycles(Cycles cycle);
  void report(const SmReport& message, Cycles cycle);

  [[nodiscard]] const UnitTiming& timing_of(const isa::Instruction& instruction) const {
    return units_[index_of(instruction.unit)];
  }

  std::array<SubCore, kSubCores> sub_cores_;
  std::array<UnitTiming, isa::kUnits> units_;
  Params params_;
  Cycles report_latency_;
  unsigned index_;
  const Observers* issue_observers_;  ///< Null if there are none.
  LoadStoreUnit lsu_;
  ConstantCache constants_;
  InstructionCache code_;
  Cycles barrier_free_;
  Cycles starter_free_;
  Cycles next_message_;
  Cycles active_until_;  ///< As far as it has been counted.
  Pool<Warp> warps_;
  Pool<ResidentBlock> blocks_;
  std::vector<ResidentBlock*> early_blocks_;  ///< Whose queue's earlier kernel still runs.
  std::vector<unsigned> free_slots_;
  unsigned first_sub_core_ = 0;  ///< Wins a tie for the next block's warps.
  std::uint64_t marked_stores_ = 0;
  Bytes shared_array_;  ///< What shared memory has of the L1's array.

  // Of the instruction that is being issued.
  std::vector<IssueEvent::Stall> issue_stalls_;
  Bytes bulk_bytes_;

  TensorCores tensor_{counters(), params_.tensor};
  FlipSampler flips_;
  StallCounters stalls_{counters()};
  ThreadCounters threads_{counters()};
  Counter register_reads_{
      counters(),
      {"sm.register_reads", "warp registers", "Read from the banks by arithmetic, after reuse"}};
  Counter active_{counters(),
                  {"sm.active_cycles", "cycles", "It had a block", "sm__cycles_active.sum"}};
  Counter instructions_{
      counters(), {"sm.warp_instructions", "instructions", "Issued", "smsp__inst_executed.sum"}};
  Counter blocks_run_{counters(), {"sm.blocks", "blocks", "Started", "sm__ctas_launched.sum"}};
  Counter alu_busy_{counters(),
                    {"sm.alu_cycles", "sub-core cycles", "The ALU pipe was held",
                     "smsp__pipe_alu_cycles_active.sum"}};
  Counter multiply_busy_{counters(),
                         {"sm.multiply_cycles", "sub-core cycles", "The multiplier was held",
                          "smsp__pipe_fmaheavy_cycles_active.sum"}};
  Counter double_busy_{counters(),
                       {"sm.double_cycles", "sub-core cycles", "The FP64 pipe was held",
                        "smsp__pipe_fp64_cycles_active.sum"}};
  Counter function_busy_{counters(),
                         {"sm.function_cycles", "sub-core cycles",
                          "The pipe of special functions and conversions was held"}};
  Counter exchange_busy_{
      counters(),
      {"sm.exchange_cycles", "sub-core cycles", "The pipe of shuffles and reductions was held"}};
};

}  // namespace weft
