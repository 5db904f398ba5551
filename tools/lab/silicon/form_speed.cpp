#include "tools/lab/silicon/form_speed.h"

#include <algorithm>
#include <chrono>
#include <random>

#include "sim/isa/semantics/registers.h"
#include "tools/lab/silicon/cases.h"
#include "tools/lab/silicon/form_kernel.h"

namespace weft::silicon {
namespace {

/// Each word is moderate as a single, as a part of a double, and as two halves or bfloats.
std::vector<isa::Lanes> ordinary_rows(std::size_t count) {
  std::mt19937 random(1);
  std::vector<isa::Lanes> rows(count);
  for (isa::Lanes& row : rows) {
    std::ranges::generate(row, [&] { return 0x3f00'3f00 + (random() & 0x01ff'01ff); });
  }
  return rows;
}

double nanoseconds_of(const isa::Kernel& kernel, CaseKind kind) {
  constexpr int kTries = 5;
  constexpr int kRepeats = 200;
  std::vector<isa::Lanes> rows = ordinary_rows(kFirstUniformRow + kFormRegisters);
  std::vector<isa::Lanes> literals(kernel.literals().size());
  for (std::size_t index = 0; const isa::Literal& literal : kernel.literals()) {
    // The forms have edge cases for immediates, such as subnormal numbers.
    const bool is_replaced = literal.bank || (kind != CaseKind::Integers && literal.value != 0);
    literals[index++].fill(is_replaced ? rows.back().front() : literal.value);
  }
  isa::Registers registers(rows, literals);
  const isa::Instruction& form = kernel.instructions().front();
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double, std::nano> least = Clock::duration::max();
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const auto start = Clock::now();
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      form.compute(registers, form, isa::kAllLanes);
    }
    least = std::min<decltype(least)>(least, Clock::now() - start);
  }
  return least.count() / kRepeats;
}

}  // namespace

std::vector<FormSpeed> time_forms(const Recording& recording) {
  std::vector<FormSpeed> speeds;
  for (const Entry& form : recording.forms) {
    if (const auto kernel = kernel_of(form.subject, recording.architecture)) {
      speeds.push_back({form.subject, nanoseconds_of(*kernel, form.cases)});
    }
  }
  std::ranges::sort(speeds, std::greater{}, &FormSpeed::nanoseconds);
  return speeds;
}

}  // namespace weft::silicon
