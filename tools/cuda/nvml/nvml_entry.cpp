// NVML's start and end, and the way of every call.
#include "tools/cuda/nvml/nvml_entry.h"

#include <atomic>

#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/calls/devices.h"
#include "tools/cuda/launcher/notes.h"

namespace weft::cuda::nvml {
namespace {

std::atomic<int> users = 0;

/// Null outside `weftsim exec`. It is never destroyed: calls may come from a program's destructors.
const Inventory* inventory_of_process() {
  static const Inventory* const inventory = []() -> const Inventory* {
    const clocks::SimulatorWork work;
    try {
      const char* exchange = std::getenv(launcher::kExchangeVariable);
      if (exchange == nullptr) {
        throw InputError("this stand-in for NVML works only under 'weftsim exec'");
      }
      const Experiment experiment(launcher::read_request(exchange).all_settings());
      return new Inventory(experiment.system().params());
    } catch (const std::exception& error) {
      complain(error.what());
      return nullptr;
    }
  }();
  return inventory;
}

}  // namespace

void give_string(std::string_view text, char* place, unsigned room) {
  expect(place != nullptr);
  expect(text.size() < room, Result::InsufficientSize);
  place[text.copy(place, text.size())] = '\0';
}

Result answer(const std::function<void(const Inventory&)>& body) {
  try {
    expect(users > 0, Result::Uninitialized);
    body(*inventory_of_process());
    return Result::Success;
  } catch (const Failure& failure) {
    return failure.result;
  } catch (const CallFailure&) {
    return Result::InvalidArgument;
  }
}

Result answer_for(const Card* card, const std::function<void(const Card&)>& body) {
  return answer([&](const Inventory& inventory) {
    expect(inventory.has(card));
    body(*card);
  });
}

Result refuse(std::string_view what) {
  launcher::leave_note({"unsupported", std::string{what} + " is not supported, and has failed"});
  return Result::NotSupported;
}

extern "C" {

Result nvmlInit_v2() {
  if (inventory_of_process() == nullptr) {
    return Result::Unknown;
  }
  ++users;
  return Result::Success;
}
Result nvmlInit() { return nvmlInit_v2(); }
Result nvmlInitWithFlags(unsigned /*flags*/) { return nvmlInit_v2(); }

Result nvmlShutdown() {
  return answer([](const Inventory&) { --users; });
}

// Programs print these, so they are a part of the interface.
const char* nvmlErrorString(Result result) {
  switch (result) {
    case Result::Success: return "Success";
    case Result::Uninitialized: return "Uninitialized";
    case Result::InvalidArgument: return "Invalid Argument";
    case Result::NotSupported: return "Not Supported";
    case Result::NotFound: return "Not Found";
    case Result::InsufficientSize: return "Insufficient Size";
    case Result::VersionMismatch: return "Argument version mismatch";
    default: return "Unknown Error";
  }
}

Result nvmlSystemGetCudaDriverVersion_v2(int* version) {
  return answer([&](const Inventory&) { place_of(version) = kDriverVersion; });
}
Result nvmlSystemGetCudaDriverVersion(int* version) {
  return nvmlSystemGetCudaDriverVersion_v2(version);
}

// That of the first driver for this version of CUDA.
Result nvmlSystemGetDriverVersion(char* text, unsigned room) {
  return answer([&](const Inventory&) { give_string("580.65.06", text, room); });
}
Result nvmlSystemGetNVMLVersion(char* text, unsigned room) {
  return answer([&](const Inventory&) { give_string("13.580.65.06", text, room); });
}

// Confidential computing is off, for which each field is 0.
Result nvmlSystemGetConfComputeState(std::array<unsigned, 3>* state) {
  return answer([&](const Inventory&) { place_of(state) = {}; });
}

struct ConfidentialSettings {
  unsigned version;
  std::array<unsigned, 4> modes;
};

Result nvmlSystemGetConfComputeSettings(ConfidentialSettings* settings) {
  return answer([&](const Inventory&) { versioned(settings, 1).modes = {}; });
}

#define WEFT_CALL(symbol)
#define WEFT_REFUSED(symbol) \
  Result symbol() { return refuse(#symbol); }
#include "tools/cuda/launcher/nvml_calls.def"

}  // extern "C"

}  // namespace weft::cuda::nvml
