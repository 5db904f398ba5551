#include "tools/load_log/load_log.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(modernize-avoid-c-arrays): a checked std::array would need the C++ library.
namespace {

/// A copy, since a program may change its environment.
char log_file[PATH_MAX];

/// Links are not followed: one that is pointed elsewhere must count as a change.
void add_entry(const char* name) {
  char folder[PATH_MAX] = "";
  struct stat status {};
  if (::stat(name, &status) != 0 ||
      (name[0] != '/' && ::getcwd(folder, sizeof folder) == nullptr)) {
    return;
  }
  // Opened each time, since a program may close any descriptor.
  const int log = ::open(log_file, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (log >= 0) {
    ::dprintf(log, "%ld %ld %ld %s%s%s%c", status.st_size, status.st_mtim.tv_sec,
              status.st_mtim.tv_nsec, folder, name[0] == '/' ? "" : "/", name, '\0');
    ::close(log);
  }
}

}  // namespace

extern "C" unsigned la_version(unsigned version) {
  const char* file = std::getenv(weft::load_log::kFileVariable);
  static_cast<void>(std::snprintf(log_file, sizeof log_file, "%s", file != nullptr ? file : ""));
  // The program as it was started, which may be a script.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  add_entry(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)));
  if (char executable[PATH_MAX]; ::realpath("/proc/self/exe", executable) != nullptr) {
    add_entry(executable);
  }
  return version;
}
// NOLINTEND(modernize-avoid-c-arrays)

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" unsigned la_objopen(link_map* map, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  add_entry(map->l_name);
  return 0;  // Calls between libraries are not watched, and cost nothing more.
}
