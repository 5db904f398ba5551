#include "tools/program/scratch_folder.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "sim/core/error.h"

namespace weft::program {

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  // LD_PRELOAD splits its paths at spaces and colons.
  const bool is_usable =
      chosen != nullptr && chosen[0] == '/' && std::strpbrk(chosen, " :") == nullptr;
  const Path parent = is_usable ? chosen : "/tmp";
  std::string name = parent / "weftsim-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw InputError(fmt::format("cannot make a folder in {}: {}; set TMPDIR to another",
                                 parent.string(), std::strerror(errno)));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace weft::program
