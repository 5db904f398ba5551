// What the files of entry points share. They declare CUDA's types by their layout, so that weftsim
// builds without a toolkit.
#pragma once

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <tuple>

#include "tools/cuda/core/base/cuda_version.h"
#include "tools/cuda/core/code/occupancy.h"
#include "tools/cuda/core/context/context.h"

namespace weft::cuda::libcudart {

/// A pointer as the program sees it, to memory of any kind.
inline void* pointer_to(Address address) { return address.host_pointer(); }

inline GpuId current_gpu() { return this_thread().gpu; }

/// Succeeds, and has the summary say that the call changed nothing.
inline Status accept_hint(std::string_view call) {
  return Context::call([&](Context& cuda) { cuda.reporter().note_hint(call); });
}

/// `cudaMemLocation`.
struct Location {
  enum class Kind : int { Device = 1, Host, HostNode, CurrentHostNode };

  Kind kind;
  int ordinal;
};

/// `cudaPitchedPtr`.
struct PitchedPointer {
  void* start;
  std::size_t pitch;
  std::size_t width;
  std::size_t height;
};

/// `cudaExtent` and `cudaPos`. The width is in bytes.
struct Volume {
  std::size_t width;
  std::size_t height;
  std::size_t depth;
};

/// Its arguments differ between CUDA 12 and 13.
Status prefetch(const void* memory, std::size_t size, Location to, unsigned flags, Stream* stream);

/// None for -1, which is CUDA's default. Throws CallFailure.
std::optional<unsigned> carveout_from(int percent);
Occupancy occupancy_of(Context& cuda, const Function& function,
                       std::optional<unsigned> launch_carveout = std::nullopt);

template <class... Parameters>
std::tuple<Parameters...> parameters_of(Status (*)(Parameters...));

template <auto Call, std::size_t Index>
using ParameterOf = std::tuple_element_t<Index, decltype(parameters_of(Call))>;

template <auto Call>
Status with_own_default_stream(auto... arguments) {
  this_thread().has_own_default_stream = true;
  const Status status = Call(arguments...);
  this_thread().has_own_default_stream = false;
  return status;
}

}  // namespace weft::cuda::libcudart

#define WEFT_PARAMETER(unused, index, call) ParameterOf<call, index> argument##index

/// Defines the twin of a call that programs compiled with --default-stream per-thread use instead.
#define WEFT_PER_THREAD(call, suffix, arity)                                     \
  Status call##_##suffix(BOOST_PP_ENUM(arity, WEFT_PARAMETER, call)) {           \
    return with_own_default_stream<call>(BOOST_PP_ENUM_PARAMS(arity, argument)); \
  }
