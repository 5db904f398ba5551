#include "tools/validation/part_contract.h"

#include <fmt/format.h>

#include "models/parts/part.h"
#include "sim/core/text.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/experiment.h"
#include "workloads/contract/contract.h"

namespace weft {
namespace {

using Texts = std::vector<std::string>;

struct Outcome {
  std::string failure;
  Time end{};
  std::map<std::string, std::uint64_t> counters{};
};

/// Its caches are so small that lines are often evicted.
Experiment small_system(Texts assignments, const Texts& more) {
  assignments.insert(assignments.begin(), {"system.gpus=2", "system.peer_access=nvlink",
                                           "system.gpu.sms=4", "system.gpu.sm.blocks=2",
                                           "system.gpu.l1.size=6KiB", "system.gpu.l2.size=32KiB",
                                           "system.gpu.l2.slices=4", "system.gpu.dram.channels=2"});
  assignments.insert(assignments.end(), more.begin(), more.end());
  return Experiment::of_system("rtx4060ti", assignments);
}

Outcome run(const Experiment& experiment, MachineOptions options) {
  options.max_time = 200_ms;
  try {
    const auto machine = make_machine(BackendKind::Sim, experiment.system(), std::move(options));
    CodeLibrary library;
    Driver driver(*machine, library);
    driver.begin_run();
    return {contract::first_broken_rule(driver), driver.now(), driver.activity().counters};
  } catch (const LimitError&) {
    return {
        "the kernels do not end; a request may wait for ever, a poll get an old copy, or a wait "
        "(is_wait) count towards a limit"};
  } catch (const Error& error) {
    return {error.what()};
  }
}

std::string difference(const Outcome& first, const Outcome& other, std::string_view condition) {
  const auto differing = std::ranges::mismatch(first.counters, other.counters).in1;
  if (!other.failure.empty()) {
    return fmt::format("{}: {}", condition, other.failure);
  }
  if (first.end == other.end && differing == first.counters.end()) {
    return {};
  }
  return fmt::format(
      "{}, {} differs; a part must keep all its state in members, and use no clock but now()",
      condition, first.end != other.end ? "the time" : differing->first);
}

std::string failure_with(const Texts& assignments) {
  const Experiment plain = small_system(assignments, {});
  const Outcome first = run(plain, {});
  std::string failure = first.failure;
  if (failure.empty()) {
    failure = difference(first, run(plain, {.workers = std::make_shared<WorkerPool>(2)}),
                         "on two threads");
  }
  if (failure.empty()) {
    failure = difference(first, run(small_system(assignments, {"system.gpu.run_ahead=1"}), {}),
                         "cycle by cycle");
  }
  if (failure.empty()) {
    failure = run(plain, {.jitter_seed = 1}).failure;
  }
  return failure;
}

std::string key_of(Position position) {
  const std::string_view section = section_of(position);
  if (position == Position::BesideMemory) {
    return fmt::format("system.{}", section);
  }
  const bool replaces =
      (positions(position) & positions(Position::L1, Position::L2, Position::Dram)) != 0;
  return fmt::format("system.gpu.{}.{}", section, replaces ? "part" : "parts");
}

}  // namespace

Texts keys_for_part(const std::string& name) {
  Texts known;
  Texts keys;
  for (const ExtensionEntry& entry : extension_catalog()) {
    if (entry.family != Part::kFamily) {
      continue;
    }
    known.emplace_back(entry.name);
    for (unsigned index = 0; entry.name == name && index <= index_of(Position::BesideMemory);
         ++index) {
      if (const auto position = static_cast<Position>(index);
          (entry.fits & positions(position)) != 0) {
        keys.push_back(key_of(position));
      }
    }
  }
  if (keys.empty()) {
    throw InputError(fmt::format("there is no part {}; load yours with --plugin, or {}",
                                 in_quotes(name), suggest(name, known)));
  }
  return keys;
}

std::string contract_failure(const std::string& name, const std::string& key, Texts assignments) {
  assignments.push_back(key + "=" + name);
  return failure_with(assignments);
}

}  // namespace weft
