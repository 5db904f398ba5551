#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace weft::isa {

/// Where a kernel's `printf` finds what it prints.
struct PrintSources {
  /// So many bytes at an offset among the arguments.
  std::function<std::uint64_t(unsigned offset, unsigned bytes)> argument;
  std::function<std::string(std::uint64_t address)> string;
};

struct Printed {
  std::string text;
  unsigned arguments = 0;  ///< Which is what `printf` returns on a GPU.
};

/// As on a GPU, a conversion that C does not have is printed as it stands.
Printed print_formatted(std::string_view format, const PrintSources& sources);

}  // namespace weft::isa
