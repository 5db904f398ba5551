#include "tools/cuda/core/calls/code_link.h"

namespace weft::cuda {

CodeLink::CodeLink(Context& cuda, JitOptions options)
    : options_(std::move(options)),
      architecture_(
          options_.architecture().value_or(cuda.system().device(this_thread().gpu).architecture)) {
  if (options_.lacking()) {
    cuda.unsupported(*options_.lacking());
  }
}

void CodeLink::add(Context& cuda, Input kind, std::vector<std::byte> bytes, unsigned option_count,
                   const unsigned* options, void** values) {
  constexpr std::array kExtensions{"cubin", "cubin", "fatbin", "o", "a"};
  if (kind == Input::Nvvm) {
    cuda.unsupported("linking NVVM code in the driver");
  }
  require(index_of(kind) < kExtensions.size() && !bytes.empty());
  JitOptions own = options_;
  own.add(option_count, options, values);
  if (kind == Input::Ptx) {
    const std::string ptx{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    explaining_failure("compiling PTX", [&] { bytes = own.compile(ptx, architecture_, true); });
    is_specific_ = is_specific_ || launcher::is_specific_ptx(ptx);
  }
  inputs_.push_back({kExtensions.at(index_of(kind)), std::move(bytes)});
}

std::span<std::byte> CodeLink::complete() {
  explaining_failure("linking device code",
                     [&] { cubin_ = options_.link(inputs_, architecture_, is_specific_); });
  return cubin_;
}

}  // namespace weft::cuda
