// Where the simulated GPUs are on the PCI bus, and what a program finds there in /sys.
//
// NCCL asks /sys whether the far end of an NVLink is a GPU, and takes all else for a switch.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/core/files.h"

namespace weft::cuda::launcher {

/// An odd one, so that no library takes one of this computer's devices for a simulated one.
constexpr unsigned kPciDomain = 0x7ef7;
/// The GPUs' buses come before it.
constexpr unsigned kFirstBusOfSwitches = 0xe0;

/// Makes the folder that stands for any of the GPUs. Throws InputError.
void write_pci_view(const Path& exchange);

/// That folder, if the path leads to a GPU's in /sys. It runs within the program, maybe before this
/// library's static objects exist.
std::optional<std::string> pci_folder_for(std::string_view path);

}  // namespace weft::cuda::launcher
