#pragma once

#include <array>
#include <bit>

#include "sim/core/counter.h"
#include "sim/isa/instruction.h"

namespace weft {

/// Counts what single threads execute: the lanes of an instruction that are active and whose guard
/// holds.
class ThreadCounters {
 public:
  explicit ThreadCounters(CounterOwner& list) : list_(list) {
    using isa::Unit;
    by_unit_.fill(&other_);
    for (const auto& [unit, counter] : {std::pair{Unit::Alu, &integer_},
                                        {Unit::Multiply, &multiply_},
                                        {Unit::MultiplyWide, &multiply_wide_},
                                        {Unit::MultiplyHigh, &multiply_wide_},
                                        {Unit::Half, &half_},
                                        {Unit::Single, &single_},
                                        {Unit::Double, &double_},
                                        {Unit::Function, &function_},
                                        {Unit::FunctionWide, &function_}}) {
      by_unit_[index_of(unit)] = counter;
    }
  }

  void note_issue(const isa::Instruction& instruction, isa::LaneMask lanes) {
    const auto threads = static_cast<unsigned>(std::popcount(lanes));
    all_.add(threads);
    by_unit_[index_of(instruction.unit)]->add(threads);
  }

 private:
  static constexpr std::string_view kUnit = "thread instructions";

  CounterOwner& list_;
  std::array<Counter*, isa::kUnits> by_unit_{};
  Counter all_{list_,
               {"sm.thread_instructions", kUnit, "Executed by threads whose guard held",
                "smsp__thread_inst_executed_pred_on.sum"}};
  Counter integer_{list_,
                   {"threads.alu", kUnit, "Additions, shifts, comparisons, logic and moves"}};
  Counter multiply_{list_, {"threads.multiply", kUnit, "On the multiplier, with 32-bit results"}};
  Counter multiply_wide_{list_, {"threads.multiply_wide", kUnit, "64-bit products"}};
  Counter half_{list_, {"threads.half", kUnit, "FP16 and BF16 arithmetic"}};
  Counter single_{list_, {"threads.single", kUnit, "FP32 additions and multiplications"}};
  Counter double_{list_, {"threads.double", kUnit, "FP64 arithmetic"}};
  Counter function_{list_, {"threads.function", kUnit, "Special functions and conversions"}};
  Counter other_{list_, {"threads.other", kUnit, "Accesses, shuffles, control and all the rest"}};
};

}  // namespace weft
