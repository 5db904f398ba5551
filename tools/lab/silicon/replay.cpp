#include "tools/lab/silicon/replay.h"

#include <fmt/format.h>

#include "sim/driver/driver.h"
#include "sim/functional/functional_machine.h"
#include "sim/isa/semantics/arithmetic.h"
#include "sim/isa/semantics/registers.h"
#include "tools/lab/silicon/cases.h"
#include "tools/lab/silicon/form_kernel.h"
#include "tools/lab/silicon/probe_runner.h"

namespace weft::silicon {
namespace {

/// 32 cases, one in each lane. To the executor, uniform registers and constants are rows like any
/// other, so they too can hold a case in each lane.
struct CaseWarp {
  std::array<isa::Lanes, kSourceWords> sources{};
  std::array<isa::LaneMask, kCasePredicates> predicates{};
};

std::vector<CaseWarp> cases_by_warp(const std::vector<Case>& cases) {
  std::vector<CaseWarp> warps(cases.size() / isa::kWarpSize);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    CaseWarp& warp = warps[index / isa::kWarpSize];
    const std::size_t lane = index % isa::kWarpSize;
    for (unsigned source = 0; source < warp.sources.size(); ++source) {
      warp.sources[source][lane] = cases[index].sources[source];
    }
    for (unsigned number = 0; number < kCasePredicates; ++number) {
      warp.predicates[number] |= (cases[index].predicates >> number & 1) << lane;
    }
  }
  return warps;
}

void fill_literals(const isa::Kernel& kernel, const CaseWarp& warp, std::span<isa::Lanes> rows) {
  const unsigned first_source = kernel.listing().parameter_base + kCaseOffset;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (const isa::Literal& literal = kernel.literals()[index]; literal.bank) {
      rows[index] = warp.sources.at((literal.value - first_source) / 4);
    } else {
      rows[index].fill(literal.value);
    }
  }
}

void fill_registers(const CaseWarp& warp, isa::Registers& registers) {
  for (const unsigned first : {unsigned{isa::kFirstRegisterRow}, kFirstUniformRow}) {
    isa::Lanes* file = &registers.row(static_cast<isa::Row>(first));
    std::copy(warp.sources.begin(), warp.sources.end(), file + kSourceRegister);
    file[kResultRegister].fill(kUnwritten);
    file[kResultRegister + 1] = file[kResultRegister];
  }
  for (std::uint8_t number = 0; number < kCasePredicates; ++number) {
    registers.set_predicate(number, warp.predicates[number], isa::kAllLanes);
    registers.set_predicate(isa::kFirstUniformPredicate + number, warp.predicates[number],
                            isa::kAllLanes);
  }
}

/// Vector forms rely on a second source's literal being the same in all lanes, as it is in a
/// launch.
void compute_cases(isa::Compute compute, const isa::Kernel& kernel, isa::Registers& registers,
                   std::span<isa::Lanes> literals) {
  const isa::Instruction& form = kernel.instructions().front();
  const isa::Operand second = form.sources[1];
  if (second.table != isa::Operand::kLiterals || !kernel.literals()[second.row].bank ||
      compute == isa::scalar_form(form.operation)) {
    compute(registers, form, registers[form.guard]);
    return;
  }
  const isa::Lanes constants = literals[second.row];
  isa::for_each_bit(registers[form.guard], [&](unsigned lane) {
    literals[second.row].fill(constants[lane]);
    compute(registers, form, 1U << lane);
  });
}

/// The digest of what the harness would store, if the card computed as `compute` does.
std::string digest_by(isa::Compute compute, const isa::Kernel& kernel,
                      std::span<const CaseWarp> warps) {
  const isa::Instruction& form = kernel.instructions().front();
  std::vector<isa::Lanes> rows(kFirstUniformRow + kFormRegisters);
  std::vector<isa::Lanes> literals(kernel.literals().size());
  isa::Registers registers(rows, literals);
  const bool uniform = form.modifiers.uniform;
  const isa::Lanes* result =
      &rows[(uniform ? kFirstUniformRow : isa::kFirstRegisterRow) + kResultRegister];
  const std::uint8_t predicate = uniform ? isa::kFirstUniformPredicate : 0;

  std::vector<CaseResult> results(kCasesPerForm);
  CaseResult* next = results.data();
  for (const CaseWarp& warp : warps) {
    fill_literals(kernel, warp, literals);
    fill_registers(warp, registers);
    compute_cases(compute, kernel, registers, literals);
    const isa::LaneMask first = registers[isa::Predicate{predicate}];
    const isa::LaneMask second =
        registers[isa::Predicate{static_cast<std::uint8_t>(predicate + 1)}];
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      *next++ = {{result[0][lane], result[1][lane]}, {first >> lane & 1, second >> lane & 1}};
    }
  }
  return short_digest(std::as_bytes(std::span{results}));
}

}  // namespace

Verdict replay_forms(const Recording& recording) {
  std::vector<std::vector<CaseWarp>> warps_by_kind;
  for (std::size_t kind = 0; kind < kCaseKindNames.size(); ++kind) {
    warps_by_kind.push_back(cases_by_warp(cases(static_cast<CaseKind>(kind))));
  }
  Verdict verdict;
  for (const Entry& form : recording.forms) {
    const auto kernel = kernel_of(form.subject, recording.architecture);
    if (!kernel) {
      verdict.refused.push_back(form.subject);
      continue;
    }
    const isa::Instruction& decoded = kernel->instructions().front();
    if (decoded.compute == nullptr) {
      throw InputError(fmt::format("{} is not an arithmetic instruction", form.subject));
    }
    const auto& warps = warps_by_kind.at(index_of(form.cases));
    const isa::Compute scalar = isa::scalar_form(decoded.operation);
    if (digest_by(scalar, *kernel, warps) != form.digest) {
      verdict.disagreed.push_back(form.subject + ": the scalar results differ");
    } else if (decoded.compute != scalar &&
               digest_by(decoded.compute, *kernel, warps) != form.digest) {
      verdict.disagreed.push_back(form.subject + ": the vector results differ");
    } else {
      verdict.agreed.push_back(form.subject);
    }
  }
  return verdict;
}

Verdict replay_probes(const Recording& recording, const Path& folder) {
  const DeviceInfo device{.name = recording.card,
                          .architecture = recording.architecture,
                          .sms = 2,
                          .clock = Frequency{1'000'000'000},
                          .memory = 16_MiB,
                          .l2 = 1_MiB,
                          .limits = {}};
  MachineOptions options;
  options.max_time = from_seconds(0.01);  // Ends a probe that polls for ever.
  CodeLibrary library(folder);
  Verdict verdict;
  for (const Entry& probe : recording.probes) {
    try {
      FunctionalMachine machine({{device}, {{PeerAccess::Nvlink}}}, options);
      Driver driver(machine, library);
      driver.print_to([](std::string_view /*text*/) {});
      const auto output = run_probe(driver, driver.create_stream(GpuId{0}), probe.subject);
      if (short_digest(output) == probe.digest) {
        verdict.agreed.push_back(probe.subject);
      } else {
        verdict.disagreed.push_back(probe.subject + ": the results differ");
      }
    } catch (const Error& error) {
      verdict.disagreed.push_back(probe.subject + ": " + error.what());
    }
  }
  return verdict;
}

}  // namespace weft::silicon
