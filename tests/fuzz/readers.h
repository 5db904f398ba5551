// What a fuzzer, or the seeded mutation test, hands its inputs to.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/files.h"
#include "sim/runtime/machine.h"

namespace weft::fuzz {

/// An input starts with one of these, which names its reader.
enum class Reader : char {
  Listing = 'L',
  Cubin = 'C',  ///< The image, kDisassemblyMark, and nvdisasm's text.
  Trace = 'T',
  /// A trace's calls as decimal numbers, which can change without moving a frame.
  Calls = 'N',
  AccelSimKernel = 'K',
  AccelSimTracez = 'Z',
  AccelSimList = 'G',  ///< Beside it lies a sound kernel-1.traceg.
};

constexpr std::string_view kDisassemblyMark = "\n-- nvdisasm --\n";

/// Reads the input, and runs what it holds for a short while. Returns the message of the Error that
/// stopped it, if one did. Any other exception is a bug, as is bad input that is not given a place.
std::optional<std::string> try_input(std::string_view input, const Path& scratch);

/// Sound inputs, one for each reader.
std::vector<std::string> seeds(const Path& scratch);
extern const std::string_view kSoundKernelTrace;
/// The same kernel as a .tracez, with so many lines in a chunk.
std::string tracez_of(std::string_view traceg, std::size_t chunk_lines,
                      std::string_view dictionary = {});
/// The seed trace, but with these calls. It has the instructions of one launch.
Path trace_with_calls(std::string_view numbers, const Path& scratch);

/// Two small GPUs, which are quick to build.
std::unique_ptr<Machine> small_machine(bool is_timed, bool moves_data,
                                       std::vector<Observer*> observers = {});

}  // namespace weft::fuzz
