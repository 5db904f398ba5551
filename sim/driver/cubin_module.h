#pragma once

#include <map>
#include <memory>

#include "sim/isa/decode/kernel.h"
#include "sim/isa/listing/cubin.h"

namespace weft {

/// A program's own code. Each kernel is linked and decoded when it is first launched.
class CubinModule {
 public:
  CubinModule(std::vector<std::byte> bytes, isa::Cubin::Disassembler disassemble)
      : cubin_(std::move(bytes), std::move(disassemble)) {}

  isa::Cubin& cubin() { return cubin_; }

  /// Throws InputError.
  std::shared_ptr<const isa::Kernel> kernel(std::string_view name) {
    auto& decoded = kernels_[std::string{name}];
    if (!decoded) {
      decoded = std::make_shared<isa::Kernel>(cubin_.kernel(name));
    }
    return decoded;
  }

 private:
  isa::Cubin cubin_;
  std::map<std::string, std::shared_ptr<const isa::Kernel>> kernels_;
};

}  // namespace weft
