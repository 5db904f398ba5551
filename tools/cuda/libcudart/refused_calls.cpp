// The calls that fail, and say so. A program that only links them runs.
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {
namespace {

/// `cudaChannelFormatDesc`.
struct ChannelFormat {
  std::array<int, 4> bits;
  int kind;
};

}  // namespace

extern "C" {

#define WEFT_CALL(name)
#define WEFT_HINT(name)
#define WEFT_REFUSED(name)                                \
  Status name() { return Context::refuse(#name); }        \
  Status name##_ptds() { return Context::refuse(#name); } \
  Status name##_ptsz() { return Context::refuse(#name); }
#include "tools/cuda/launcher/calls.def"

// It has no status to fail with, but all that takes its result does.
ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
  return {{x, y, z, w}, kind};
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
