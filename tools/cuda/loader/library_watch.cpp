// Preloaded beside the stand-in, it sees which libraries a program uses, and leads it to the
// stand-ins for the driver's, and for its GPUs' folders in /sys.
#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>

#include "tools/cuda/launcher/foreign_libraries.h"
#include "tools/cuda/launcher/pci_view.h"

namespace {

[[gnu::constructor]] void at_start() { weft::cuda::launcher::note_loaded_libraries(); }

// Only later can it be seen whether a library that was asked for exists.
[[gnu::destructor]] void at_end() { weft::cuda::launcher::note_loaded_libraries(); }

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" [[gnu::visibility("default")]] void* dlopen(const char* file, int mode) noexcept {
  using Open = void* (*)(const char*, int) noexcept;
  file = weft::cuda::launcher::file_to_open(file, __builtin_return_address(0));
  // A tail call: the loader searches the paths of whichever library it will return to.
  return reinterpret_cast<Open>(::dlsym(RTLD_NEXT, "dlopen"))(file, mode);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" [[gnu::visibility("default")]] int dlclose(void* library) noexcept {
  using Close = int (*)(void*) noexcept;
  weft::cuda::launcher::note_loaded_libraries();
  return reinterpret_cast<Close>(::dlsym(RTLD_NEXT, "dlclose"))(library);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" [[gnu::visibility("default")]] char* realpath(const char* path, char* place) noexcept {
  using Resolve = char* (*)(const char*, char*) noexcept;
  if (path == nullptr) {
    errno = EINVAL;
    return nullptr;
  }
  const auto folder = weft::cuda::launcher::pci_folder_for(path);
  path = folder ? folder->c_str() : path;
  // `dlsym` may find its oldest version, which cannot allocate.
  return place == nullptr ? ::canonicalize_file_name(path)
                          : reinterpret_cast<Resolve>(::dlsym(RTLD_NEXT, "realpath"))(path, place);
}
