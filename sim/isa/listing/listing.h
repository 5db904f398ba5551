// Listings: a cubin's kernels as text, one line an instruction.
// docs/reference/formats.md has the format.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/files.h"
#include "sim/isa/instruction.h"
#include "sim/isa/listing/module_data.h"

namespace weft::isa {

constexpr unsigned kListingVersion = 1;

// More than any kernel has, so that no sum of them overflows.
constexpr unsigned kMostRegisters = 255;
constexpr unsigned kMostSharedBytes = 1U << 20;
constexpr unsigned kMostLocalBytes = 1U << 19;

struct ListedInstruction {
  ControlBits control;
  std::string text;
  std::string source{};  ///< FILE:LINE, if the code was compiled with -lineinfo.

  friend bool operator==(const ListedInstruction&, const ListedInstruction&) = default;
};

/// Where one of a kernel's parameters lies among them all.
struct ParameterSlot {
  unsigned offset = 0;
  unsigned size = 0;

  friend bool operator==(const ParameterSlot&, const ParameterSlot&) = default;
};

/// Everything that is needed to run one kernel.
struct KernelListing {
  std::string name;
  unsigned architecture = 0;  ///< 89 for sm_89.
  std::string code_digest;    ///< Of the machine code that it was made from.
  unsigned registers = 0;
  unsigned shared_bytes = 0;    ///< Static, as the kernel declares it.
  unsigned local_bytes = 0;     ///< Per thread.
  unsigned parameter_base = 0;  ///< In constant bank 0.
  std::vector<ParameterSlot> parameters;
  std::map<unsigned, std::vector<std::byte>> constant_banks;
  std::vector<ListedInstruction> instructions;

  friend bool operator==(const KernelListing&, const KernelListing&) = default;
};

struct Listing {
  std::string compiler;
  std::vector<KernelListing> kernels;
  ModuleData data{};

  /// Throws InputError if there is no such kernel.
  [[nodiscard]] const KernelListing& kernel(std::string_view name) const;
};

/// Throws InputError, naming `origin` and the line.
Listing parse_listing(std::string_view text, std::string_view origin);
Listing read_listing(const Path& file);
std::string to_text(const Listing& listing);

}  // namespace weft::isa
