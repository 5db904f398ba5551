// What the entry points of the driver API share. As the runtime's do, they declare CUDA's types by
// their layout. A `CUdevice` is an ordinal, a `CUdeviceptr` is passed as a pointer is, and a
// `CUresult` has the number of the runtime's status.
#pragma once

#include <boost/preprocessor/punctuation/comma_if.hpp>

#include "tools/cuda/core/calls/contexts.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcuda {

using namespace libcudart;  // NOLINT(google-build-using-namespace): the faces share their layouts.

/// What must be there before a call: `cuInit`, or also a current context.
enum class Needs : std::uint8_t { Nothing, Init, Context };

/// Runs a whole call by the driver's rules. It leaves the runtime's last error alone, and never
/// takes a primary context unasked.
Status as_driver(Needs needs, const std::function<Status()>& call);

inline Status driver_call(Needs needs, const Context::Body& body) {
  return as_driver(needs, [&] { return Context::call(body); });
}
inline Status driver_ask(Needs needs, const Context::Body& body) {
  return as_driver(needs, [&] { return Context::ask(body); });
}
/// In that context, or with null in the current one.
Status as_driver_in(GpuContext* context, const std::function<Status()>& call);

/// A default stream is that of the current context, and any other has its own.
inline Needs needs_of(StreamArgument stream) {
  constexpr Address kLastDefaultHandle{2};
  return Address::of(stream.value_or(nullptr)) <= kLastDefaultHandle ? Needs::Context : Needs::Init;
}

template <auto Call, class... Arguments>
Status as_runtime_does(Needs needs, Arguments... arguments) {
  const auto note_stream = [&]<class Argument>([[maybe_unused]] Argument argument) {
    if constexpr (std::is_same_v<Argument, Stream*>) {
      needs = std::max(needs, needs_of(argument));
    }
  };
  (note_stream(arguments), ...);
  static_cast<void>(note_stream);
  return as_driver(needs, [&] { return Call(arguments...); });
}

inline GpuContext& context_at(GpuContext* handle) {
  return GpuContexts::of_process().resolve(handle);
}

}  // namespace weft::cuda::libcuda

/// Defines a call that takes the same arguments as `twin`, and does the same.
#define WEFT_SAME(call, twin, arity, needs)                                  \
  Status call(BOOST_PP_ENUM(arity, WEFT_PARAMETER, twin)) {                  \
    return as_runtime_does<twin>(Needs::needs BOOST_PP_COMMA_IF(arity)       \
                                     BOOST_PP_ENUM_PARAMS(arity, argument)); \
  }

/// The same for one that takes a stream.
#define WEFT_SAME_IN_STREAM(call, twin, arity) \
  WEFT_SAME(call, twin, arity, Init)           \
  WEFT_PER_THREAD(call, ptsz, arity)

/// Defines an older name of a call.
#define WEFT_OLDER(name, call, arity)                       \
  Status name(BOOST_PP_ENUM(arity, WEFT_PARAMETER, call)) { \
    return call(BOOST_PP_ENUM_PARAMS(arity, argument));     \
  }
