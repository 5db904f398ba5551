// What a driver compiles and links while a program runs. Here the toolkit's programs do it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::cuda::launcher {

struct JitResult {
  std::vector<std::byte> cubin;  ///< Empty if the code is faulty.
  std::string log;
};

struct LinkInput {
  std::string extension;  ///< By which nvlink tells its kind.
  std::vector<std::byte> bytes;
};

// Both throw InputError if their program is missing.
JitResult compile_ptx(std::string_view ptx, unsigned architecture, std::vector<std::string> flags);
/// `is_specific` is for code such as sm_90a's.
JitResult link_code(std::span<const LinkInput> inputs, unsigned architecture, bool is_specific);

/// Whether its target is one such as sm_90a.
bool is_specific_ptx(std::string_view ptx);

}  // namespace weft::cuda::launcher
