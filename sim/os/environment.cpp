#include "sim/os/environment.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "sim/core/text.h"

namespace weft {

std::optional<Path> find_executable(const std::string& name) {
  const auto can_run = [](const Path& file) {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(file, unreadable) && ::access(file.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) {
    return can_run(name) ? std::optional<Path>{name} : std::nullopt;
  }
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "/bin:/usr/bin", ':')) {
    if (const Path file = Path{folder.empty() ? "." : folder} / name; can_run(file)) {
      return file;
    }
  }
  return std::nullopt;
}

std::vector<std::string> environment_without(const std::vector<std::string>& names) {
  std::vector<std::string> entries;
  for (char** entry = ::environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (std::count(names.begin(), names.end(), text.substr(0, text.find('='))) == 0) {
      entries.push_back(text);
    }
  }
  return entries;
}

}  // namespace weft
