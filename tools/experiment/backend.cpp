#include "tools/experiment/backend.h"

#include <fmt/format.h>
#include "sim/core/text.h"
#include "sim/functional/functional_machine.h"

namespace weft {
namespace {

const std::vector<std::string> kBackendNames{"sim", "functional", "cuda", "cpu"};

unsigned thread_count(std::string_view text) {
  const auto threads = parse<unsigned>(text);
  if (threads < 1 || threads > kMaxThreads) {
    throw InputError(fmt::format("{} is out of range; use 1 to {}", threads, kMaxThreads));
  }
  return threads;
}

unsigned threads_for(const Arguments& arguments) {
  if (const auto asked = arguments.read_with("threads", thread_count)) {
    return *asked;
  }
  const char* const usual = std::getenv(kThreadsVariable);
  try {
    return usual != nullptr && *usual != '\0' ? thread_count(usual)
                                              : std::min(usable_cores(), kMaxThreads);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", kThreadsVariable, error.what()));
  }
}

std::optional<RegionOptions> region_options(const Arguments& arguments) {
  const auto choice = arguments.read_with("region", RegionChoice::parse);
  const auto warmth = arguments.read_with("warm", Warmth::parse);
  return choice ? std::optional{RegionOptions{*choice, warmth.value_or(Warmth{})}} : std::nullopt;
}

}  // namespace

BackendKind backend_named(std::string_view name) {
  return static_cast<BackendKind>(index_among(kBackendNames, name));
}

std::string name_of(BackendKind kind) { return kBackendNames.at(index_of(kind)); }

MachineOptions machine_options(const Arguments& arguments) {
  return {.keeps_timeline = arguments.has("timeline") || arguments.has("html"),
          .keeps_detail = arguments.has("html"),
          .diagnoses = arguments.has("diagnose"),
          .samples = arguments.has("sample"),
          .region = region_options(arguments),
          .jitter_seed = arguments.number<std::uint64_t>("jitter"),
          .max_time = arguments.number<Time>("max-time").value_or(Time::never()),
          .workers = std::make_shared<WorkerPool>(threads_for(arguments))};
}

void check_warmth(const Arguments& arguments, const MachineOptions& options) {
  if (arguments.has("warm") && !options.region) {
    throw InputError("--warm says how a region begins; add --region");
  }
}

std::unique_ptr<Machine> make_machine(BackendKind kind, const System& system,
                                      MachineOptions options) {
  if (kind == BackendKind::Functional) {
    return std::make_unique<FunctionalMachine>(system.info(), std::move(options),
                                               system.observers());
  }
  return system.build(std::move(options));
}

}  // namespace weft
