#include "sim/os/scratch_folder.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "sim/core/error.h"

namespace weft {
namespace {

Path temporary_directory() {
  const char* chosen = std::getenv("TMPDIR");
  // LD_PRELOAD splits its paths at spaces and colons.
  const bool is_usable =
      chosen != nullptr && chosen[0] == '/' && std::strpbrk(chosen, " :") == nullptr;
  return is_usable ? chosen : "/tmp";
}

Path made_folder(const Path& pattern, std::string_view advice) {
  std::string name = pattern;
  if (::mkdtemp(name.data()) == nullptr) {
    const char* reason = std::strerror(errno);
    throw InputError(fmt::format("cannot make a folder in {}: {}{}", pattern.parent_path().string(),
                                 reason, advice));
  }
  return name;
}

}  // namespace

ScratchFolder::ScratchFolder()
    : path_(made_folder(temporary_directory() / "weftsim-XXXXXX", "; set TMPDIR to another")) {}

ScratchFolder::ScratchFolder(const Path& parent)
    : path_(made_folder(parent / ".weftsim-XXXXXX", "")) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace weft
