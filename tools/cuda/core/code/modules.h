#pragma once

#include "sim/isa/listing/cubin.h"
#include "tools/cuda/core/code/registry.h"
#include "tools/cuda/core/streams/streams.h"

namespace weft::cuda {

/// What a block may have of shared memory unless its kernel has asked for more.
constexpr Bytes kUsualSharedLimit = 48_KiB;

/// `cudaFuncCache`.
enum class CachePreference : unsigned { None, Shared, L1, Equal };

/// A kernel on one GPU.
struct Function {
  Symbol symbol;
  GpuId gpu;
  const isa::KernelListing& listing;  ///< Only its outline.
  const isa::CompilerNotes& notes;
  Bytes dynamic_shared_limit;
  isa::ClusterNeeds clusters{};  ///< As compiled, or as set since.
  bool allows_large_clusters = false;
  int cluster_scheduling = 0;          ///< Only to be read back.
  std::optional<unsigned> carveout{};  ///< As a percentage of an SM's most shared memory.
  CachePreference cache_preference = CachePreference::None;
  std::optional<KernelId> decoded{};  ///< From its first launch on.
  mutable std::optional<unsigned> barriers{};
};

/// The program's device code, each file of which is loaded when it is first used. These throw
/// CallFailure for the program's mistakes, and InputError for code that cannot be simulated.
class Modules {
 public:
  Modules(DriverLink& driver, const Streams& streams) : driver_(driver), streams_(streams) {}

  Function& function(const void* on_host, GpuId gpu);
  /// How many of a block's 16 it uses.
  unsigned barriers_of(const Function& function);
  KernelId decode(Function& function);
  Allocation variable(const void* on_host, GpuId gpu);
  /// Also gives the host its pointers to the module's managed variables.
  const isa::CompilerNotes& load(const Module& module, GpuId gpu);
  /// Only its outline.
  const isa::Listing& listing(const Module& module, GpuId gpu);
  /// Variables get their initial values again, and kernels their attributes.
  void unload(GpuId gpu);
  /// Forgets the kernels of libraries that the program has closed, and frees their variables.
  void drop_closed();

 private:
  struct Loaded {
    isa::CompilerNotes notes;
    isa::Listing outline;
  };

  DriverLink& driver_;
  const Streams& streams_;
  std::map<std::pair<const Module*, unsigned>, Loaded> loaded_;
  std::map<std::pair<const void*, GpuId>, Function> functions_;
  std::vector<std::string> closed_;  ///< Whose kernels may still be running.
};

}  // namespace weft::cuda
