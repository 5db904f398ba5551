#include "tools/cuda/core/calls/kernels.h"

#include "tools/cuda/core/code/launch_rules.h"

namespace weft::cuda {
namespace {

isa::LaunchShape row_of(int threads, Bytes dynamic_shared) {
  require(threads > 0);
  return {{}, {static_cast<unsigned>(threads)}, dynamic_shared};
}

}  // namespace

Function& function_of(Context& cuda, const void* kernel) {
  const auto symbol = Registry::of_process().kernel(kernel);
  const GpuId current = this_thread().gpu;
  return cuda.modules().function(kernel, symbol ? symbol->module->gpu.value_or(current) : current);
}

FunctionAttributes attributes_of(Context& cuda, const Function& function) {
  return {function.listing.shared_bytes,
          function.notes.constant_bytes,
          function.listing.local_bytes,
          threads_per_block(function, cuda.system().device(function.gpu)),
          function.listing.registers,
          function.notes.ptx_architecture,
          function.listing.architecture,
          0,
          static_cast<int>(function.dynamic_shared_limit.count()),
          function.carveout ? static_cast<int>(*function.carveout) : -1,
          function.clusters.are_needed ? 1 : 0,
          function.clusters.shape,
          function.cluster_scheduling,
          function.allows_large_clusters ? 1 : 0};
}

void set_attribute(Context& cuda, Function& function, FunctionAttribute attribute, int value) {
  using enum FunctionAttribute;
  require(attribute >= DynamicSharedLimit && attribute <= ClusterScheduling);
  if (attribute == DynamicSharedLimit) {
    const Bytes limit{static_cast<unsigned>(value)};
    require(limit + Bytes{function.listing.shared_bytes} <=
            shared_per_block(cuda.system().device(function.gpu)));
    function.dynamic_shared_limit = limit;
  } else if (attribute == PreferredCarveout) {
    function.carveout = carveout_from(value);
  } else if (attribute == LargeClustersAllowed) {
    function.allows_large_clusters = value != 0;
  } else if (attribute == ClusterScheduling) {
    require(value >= 0 && value <= 2);
    function.cluster_scheduling = value;
    cuda.reporter().note_hint("a kernel's policy for placing clusters");
  } else {
    const auto compiled = function.notes.clusters.find(function.listing.name);
    require(attribute >= ClusterWidth && value >= 0 &&
            (compiled == function.notes.clusters.end() || compiled->second.shape[0] == 0));
    function.clusters.shape[index_of(attribute) - index_of(ClusterWidth)] =
        static_cast<unsigned>(value);
  }
}

void set_cache_preference(Context& cuda, const void* kernel, GpuId gpu,
                          CachePreference preference) {
  require(preference <= CachePreference::Equal);
  cuda.modules().function(kernel, gpu).cache_preference = preference;
}

isa::ParameterSlot parameter_of(const Function& function, std::size_t index) {
  require(index < function.listing.parameters.size());
  return function.listing.parameters[index];
}

std::optional<unsigned> carveout_from(int percent) {
  if (percent < -1 || percent > 100) {
    throw CallFailure(Status::InvalidValue, "its carve-out is no percentage");
  }
  return percent == -1 ? std::nullopt : std::optional{static_cast<unsigned>(percent)};
}

Occupancy occupancy_of(Context& cuda, const Function& function,
                       std::optional<unsigned> launch_carveout) {
  return {function, cuda.modules().barriers_of(function), cuda.system().device(function.gpu),
          cuda.settings(function.gpu).cache_preference, launch_carveout};
}

// The only flag is about a caching mode that these GPUs do not have.
void check_occupancy_flags(unsigned flags) { require(flags <= 1); }

unsigned resident_blocks(Context& cuda, const Function& function, int threads,
                         Bytes dynamic_shared) {
  return occupancy_of(cuda, function).resident_blocks(row_of(threads, dynamic_shared));
}

FullestLaunch fullest_launch(Context& cuda, const Function& function, int most_threads,
                             const std::function<Bytes(int threads)>& dynamic_shared_for) {
  require(most_threads >= 0);
  const DeviceInfo& device = cuda.system().device(function.gpu);
  const unsigned limit =
      std::min(threads_per_block(function, device),
               most_threads != 0 ? static_cast<unsigned>(most_threads) : UINT_MAX);
  FullestLaunch best;
  for (unsigned warps = divide_up(limit, isa::kWarpSize); warps != 0; --warps) {
    const unsigned threads = std::min(limit, warps * isa::kWarpSize);
    const auto size = static_cast<int>(threads);
    const unsigned blocks =
        resident_blocks(cuda, function, size, dynamic_shared_for(size)) * device.sms;
    if (blocks * threads > best.blocks * best.threads) {
      best = {blocks, threads};
    }
  }
  return best;
}

Bytes dynamic_shared_for(Context& cuda, const Function& function, unsigned blocks, int threads) {
  const Occupancy occupancy = occupancy_of(cuda, function);
  require(blocks != 0 && blocks <= occupancy.resident_blocks(row_of(threads, 0_B)));
  return occupancy.dynamic_shared_for(blocks);
}

}  // namespace weft::cuda
