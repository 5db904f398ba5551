#include "tools/cuda/core/calls/peers.h"

namespace weft::cuda {

bool can_access_peer(Context& cuda, GpuId gpu, GpuId peer) {
  return gpu != peer && cuda.system().peer_access(gpu, peer) != PeerAccess::None;
}

int peer_attribute(Context& cuda, int ordinal, int peer_ordinal, PeerAttribute attribute) {
  using enum PeerAttribute;
  require(ordinal != peer_ordinal, Status::InvalidDevice);
  const PeerAccess access = cuda.system().peer_access(cuda.gpu(ordinal), cuda.gpu(peer_ordinal));
  require(attribute >= LinkRank && attribute <= SomeAtomics);
  return static_cast<int>((attribute == Access && access != PeerAccess::None) ||
                          (attribute == Atomics && access == PeerAccess::Nvlink));
}

void enable_peer_access(Context& cuda, GpuId gpu, GpuId peer, unsigned flags) {
  require(flags == 0);
  require(can_access_peer(cuda, gpu, peer), Status::PeerAccessUnsupported);
  require(!cuda.driver().is_peer_enabled(gpu, peer), Status::PeerAccessAlreadyEnabled);
  cuda.driver().enable_peer(gpu, peer, true);
}

void disable_peer_access(Context& cuda, GpuId gpu, GpuId peer) {
  require(peer != gpu && cuda.driver().is_peer_enabled(gpu, peer), Status::PeerAccessNotEnabled);
  cuda.streams().synchronize(gpu);
  cuda.driver().enable_peer(gpu, peer, false);
}

}  // namespace weft::cuda
