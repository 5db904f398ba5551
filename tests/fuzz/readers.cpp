#include "tests/fuzz/readers.h"

#include <fstream>

#include "models/platform/platform.h"
#include "sim/driver/driver.h"
#include "sim/functional/functional_machine.h"
#include "sim/isa/listing/cubin.h"
#include "sim/trace/accel_sim/reader/trace_folder.h"
#include "sim/trace/native/trace_file.h"

// SystemC never frees the timed events that are pending when a simulation is given up.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:sc_event_timed::allocate"; }

namespace weft::fuzz {
namespace {

Path written(const Path& file, std::string_view contents) {
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

/// Calls `read`, whose complaints about bad input must hold one of `places`.
template <class Read>
void expect_places(std::initializer_list<std::string_view> places, Read read) {
  try {
    read();
  } catch (const SettingError&) {
    throw;
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (std::ranges::none_of(
            places, [&](auto place) { return message.find(place) != std::string::npos; })) {
      throw std::logic_error("a message lacks its place: " + message);
    }
    throw;
  }
}

void run_listing(std::string_view text, const Path& scratch) {
  written(scratch / "input.sm_89.sass", text);
  CodeLibrary library(scratch);
  expect_places({"input.sm_89.sass:"}, [&] {
    for (const isa::KernelListing& kernel : library.listing("input", 89).kernels) {
      library.kernel("input", 89, kernel.name);
    }
  });
  const isa::KernelListing& kernel = library.listing("input", 89).kernels.front();
  const auto machine = small_machine(false, true);
  Driver driver(*machine, library);
  driver.print_to([](std::string_view) {});
  // Every argument starts with the address of a buffer.
  std::vector<Address> argument(0x10000 / sizeof(Address));
  argument.front() = driver.allocate({}, 64_KiB);
  std::vector<ArgumentBytes> arguments;
  for (const isa::ParameterSlot slot : kernel.parameters) {
    arguments.push_back(std::as_bytes(std::span{argument}).first(slot.size));
  }
  const StreamId stream = driver.create_stream({});
  driver.launch(stream, driver.load_kernel({}, "input", kernel.name), {{}, {40}}, arguments);
  driver.synchronize(stream);
}

void list_image(std::string_view input) {
  const std::size_t mark = std::min(input.find(kDisassemblyMark), input.size());
  const std::vector<char> image(input.begin(), input.begin() + mark);
  isa::Listing listing;
  expect_places({"byte ", "code for sm_"}, [&] {
    listing = isa::list_cubin(std::as_bytes(std::span{image}), input.substr(mark));
    isa::compiler_notes(std::as_bytes(std::span{image}));
  });
  for (const isa::KernelListing& kernel : listing.kernels) {
    const isa::Kernel decoded(kernel);
  }
  static_cast<void>(listing.data.placed_at({kFirstGpuWindow}));
}

void replay_trace(const Path& file) {
  expect_places({"input.trace: "}, [&] {
    const trace::TraceFile trace(file);
    for (const bool is_timed : {false, true}) {
      const auto machine = small_machine(is_timed, false);
      trace.replay(*machine, "");
      static_cast<void>(machine->activity());
    }
  });
}

void replay_accel_sim(const Path& file) {
  expect_places({file.parent_path().native(), "cannot read "}, [&] {
    const accel_sim::TraceFolder trace(file);
    for (const bool is_timed : {false, true}) {
      static_cast<void>(trace.replay(*small_machine(is_timed, false)));
    }
  });
}

}  // namespace

std::unique_ptr<Machine> small_machine(bool is_timed, bool moves_data,
                                       std::vector<Observer*> observers) {
  PlatformParams params;
  params.gpus = 2;
  params.gpu.sms = 2;
  params.gpu.l2.size = 64_KiB;
  params.gpu.l2.slices = 2;
  const MachineOptions options{.moves_data = moves_data,
                               .max_time = is_timed ? 500_us : 5_us,
                               .observers = std::move(observers)};
  if (is_timed) {
    return std::make_unique<LonePlatform>(params, options);
  }
  return std::make_unique<FunctionalMachine>(params.info(), options);
}

std::optional<std::string> try_input(std::string_view input, const Path& scratch) {
  if (input.empty()) {
    return {};
  }
  const std::string_view rest = input.substr(1);
  try {
    switch (static_cast<Reader>(input.front())) {
      case Reader::Listing: run_listing(rest, scratch); break;
      case Reader::Cubin: list_image(rest); break;
      case Reader::Trace: replay_trace(written(scratch / "input.trace", rest)); break;
      case Reader::Calls: replay_trace(trace_with_calls(rest, scratch)); break;
      case Reader::AccelSimKernel: replay_accel_sim(written(scratch / "input.traceg", rest)); break;
      case Reader::AccelSimTracez: replay_accel_sim(written(scratch / "input.tracez", rest)); break;
      case Reader::AccelSimList:
        written(scratch / "kernel-1.traceg", kSoundKernelTrace);
        replay_accel_sim(written(scratch / "kernelslist.g", rest));
        break;
    }
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace weft::fuzz
