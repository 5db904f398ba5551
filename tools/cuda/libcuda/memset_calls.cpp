// Every form of memset.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

template <class Element>
Status call_fill(StreamArgument stream, Address start, std::size_t pitch, Element value,
                 std::size_t width, std::size_t height) {
  return driver_call(needs_of(stream), [&](Context& cuda) {
    fill_elements(cuda, stream, {start, Bytes{pitch}, value, sizeof(Element), width, height});
  });
}

}  // namespace

/// Defines the memsets of a row and of a plane, blocking and not, for one size of element.
#define WEFT_MEMSETS(bits)                                                                     \
  Status cuMemsetD##bits##_v2(Address start, std::uint##bits##_t value, std::size_t count) {   \
    return call_fill(kBlocking, start, 0, value, count, 1);                                    \
  }                                                                                            \
  WEFT_PER_THREAD(cuMemsetD##bits##_v2, ptds, 3)                                               \
  Status cuMemsetD##bits##Async(Address start, std::uint##bits##_t value, std::size_t count,   \
                                Stream* stream) {                                              \
    return call_fill(stream, start, 0, value, count, 1);                                       \
  }                                                                                            \
  WEFT_PER_THREAD(cuMemsetD##bits##Async, ptsz, 4)                                             \
  Status cuMemsetD2D##bits##_v2(Address start, std::size_t pitch, std::uint##bits##_t value,   \
                                std::size_t width, std::size_t height) {                       \
    return call_fill(kBlocking, start, pitch, value, width, height);                           \
  }                                                                                            \
  WEFT_PER_THREAD(cuMemsetD2D##bits##_v2, ptds, 5)                                             \
  Status cuMemsetD2D##bits##Async(Address start, std::size_t pitch, std::uint##bits##_t value, \
                                  std::size_t width, std::size_t height, Stream* stream) {     \
    return call_fill(stream, start, pitch, value, width, height);                              \
  }                                                                                            \
  WEFT_PER_THREAD(cuMemsetD2D##bits##Async, ptsz, 6)

extern "C" {

WEFT_MEMSETS(8)
WEFT_MEMSETS(16)
WEFT_MEMSETS(32)

// It is timed, and captured, as a memset. Its only flag allows it to pass earlier stores.
Status cuStreamWriteValue32_v2(Stream* stream, Address word, std::uint32_t value, unsigned flags) {
  return flags <= 1 ? cuMemsetD32Async(word, value, 1, stream) : Status::InvalidValue;
}
WEFT_PER_THREAD(cuStreamWriteValue32_v2, ptsz, 4)

}  // extern "C"

}  // namespace weft::cuda::libcuda
