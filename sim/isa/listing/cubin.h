#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "sim/isa/listing/listing.h"

namespace weft::isa {

/// Lists a cubin's kernels one at a time, since a library may have hundreds that never run.
///
/// What `nvdisasm -c` prints gives each instruction's meaning. Control bits, resources, parameters
/// and constants are only in the cubin. All of this throws InputError if either is malformed, with
/// the offset in the cubin.
class Cubin {
 public:
  /// Gives that text. It is called once, and only when an answer needs it.
  using Disassembler = std::function<std::string(std::span<const std::byte> cubin)>;

  Cubin(std::vector<std::byte> bytes, Disassembler disassemble);
  ~Cubin();
  Cubin(const Cubin&) = delete;
  Cubin& operator=(const Cubin&) = delete;

  /// Its kernels have neither instructions nor constants, nor a digest.
  [[nodiscard]] const Listing& outline() const;
  KernelListing kernel(std::string_view name);
  /// How many of a block's barriers the kernel uses: up to the highest that it names, or all if a
  /// register names one.
  unsigned barriers_of(std::string_view name);

 private:
  class Reader;

  std::vector<std::byte> bytes_;
  std::unique_ptr<Reader> reader_;
};

/// All its kernels at once.
Listing list_cubin(std::span<const std::byte> cubin, std::string_view disassembly);

/// What a kernel says about its clusters.
struct ClusterNeeds {
  bool are_needed = false;
  std::array<unsigned, 3> shape{};  ///< Zeros leave it to the launch.
  std::optional<unsigned> most_blocks{};
};

/// What CUDA tells a program about its kernels, though running them does not need it.
struct CompilerNotes {
  unsigned ptx_architecture = 0;
  std::uint64_t constant_bytes = 0;
  /// The most threads in a block, of the kernels that have `__launch_bounds__`.
  std::map<std::string, unsigned, std::less<>> launch_bounds;
  /// Of the kernels that have `__cluster_dims__`, or a third launch bound.
  std::map<std::string, ClusterNeeds, std::less<>> clusters{};
  /// What its code calls, and neither it nor weftsim has, such as `cudaLaunchDevice`.
  std::vector<std::string> missing_functions{};
};

/// Throws InputError.
CompilerNotes compiler_notes(std::span<const std::byte> cubin);

/// What each kernel's `code_digest` would be in that listing, by its name. Throws InputError.
std::map<std::string, std::string> code_digests(std::span<const std::byte> cubin);

}  // namespace weft::isa
