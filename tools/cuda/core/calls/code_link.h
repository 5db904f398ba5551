#pragma once

#include "tools/cuda/core/calls/loaded_code.h"

namespace weft::cuda {

/// A `CUlinkState` points to one of these: pieces of device code that are to become one cubin. All
/// of these throw CallFailure.
class CodeLink : public Handle<CodeLink> {
 public:
  /// `CUjitInputType`.
  enum class Input : unsigned { Cubin, Ptx, FatBinary, Object, Library, Nvvm };

  /// For the current GPU, unless the options name another.
  CodeLink(Context& cuda, JitOptions options);

  /// The options are for this piece alone.
  void add(Context& cuda, Input kind, std::vector<std::byte> bytes, unsigned option_count,
           const unsigned* options, void** values);
  /// The cubin lasts as long as this does.
  std::span<std::byte> complete();

 private:
  JitOptions options_;
  unsigned architecture_;
  bool is_specific_ = false;
  std::vector<launcher::LinkInput> inputs_;
  std::vector<std::byte> cubin_;
};

}  // namespace weft::cuda
