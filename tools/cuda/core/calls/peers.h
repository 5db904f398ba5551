// One GPU's access to another's memory.
#pragma once

#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// `cudaDeviceP2PAttr`.
enum class PeerAttribute : unsigned { LinkRank = 1, Access, Atomics, Arrays, SomeAtomics };

bool can_access_peer(Context& cuda, GpuId gpu, GpuId peer);
int peer_attribute(Context& cuda, int ordinal, int peer_ordinal, PeerAttribute attribute);
void enable_peer_access(Context& cuda, GpuId gpu, GpuId peer, unsigned flags);
/// First waits for the GPU's work.
void disable_peer_access(Context& cuda, GpuId gpu, GpuId peer);

}  // namespace weft::cuda
