// Preloaded beside the stand-in, it sees which libraries a program uses. It changes nothing.
#include <dlfcn.h>

#include "tools/program/foreign_libraries.h"

namespace {

[[gnu::constructor]] void at_start() { weft::program::note_loaded_libraries(); }

// For those that only came along with one that was opened.
[[gnu::destructor]] void at_end() { weft::program::note_loaded_libraries(); }

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" [[gnu::visibility("default")]] void* dlopen(const char* file, int mode) noexcept {
  using Open = void* (*)(const char*, int) noexcept;
  weft::program::note_opened_library(file, __builtin_return_address(0));
  // A tail call: the loader searches the paths of whichever library it will return to.
  return reinterpret_cast<Open>(::dlsym(RTLD_NEXT, "dlopen"))(file, mode);
}
