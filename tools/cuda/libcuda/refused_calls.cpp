// The calls that fail, and say so. A program that only links them, or looks them up, runs.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

[[gnu::noinline]] Status refuse_driver_call(const char* symbol) {
  return as_driver(Needs::Nothing, [&] { return Context::refuse(symbol); });
}

}  // namespace

extern "C" {

#define WEFT_CALL(symbol, since)
#define WEFT_HINT(symbol, since)
#define WEFT_REFUSED(symbol, since)                       \
  Status symbol() { return refuse_driver_call(#symbol); } \
  [[gnu::alias(#symbol)]] Status symbol##_ptds();         \
  [[gnu::alias(#symbol)]] Status symbol##_ptsz();
#include "tools/cuda/launcher/driver_calls.def"

}  // extern "C"

}  // namespace weft::cuda::libcuda
