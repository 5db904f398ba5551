#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "sim/runtime/runtime.h"

namespace weft::silicon {

constexpr std::string_view kProbeModule = "probes";

/// Runs a kernel of probes.cu on a card or in the simulator, and returns all that it wrote.
std::vector<std::byte> run_probe(Runtime& runtime, StreamId stream, std::string_view kernel);

}  // namespace weft::silicon
