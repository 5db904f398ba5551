#include "tools/cli/outputs.h"

#include <fmt/format.h>

namespace weft::cli {

Outputs::Outputs(const Arguments& arguments, const std::vector<std::string>& options,
                 const Path& input) {
  reserve("the input", input);
  for (const std::string& option : options) {
    if (const auto path = arguments.value(option)) {
      open("--" + option, *path);
    }
  }
}

void Outputs::reserve(const std::string& owner, const Path& path) {
  std::error_code unreadable;
  const Path same =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, unreadable), unreadable);
  if (path.empty() || unreadable || std::filesystem::is_other(same, unreadable)) {
    return;
  }
  if (const auto first = owners_.emplace(same, owner).first; first->second != owner) {
    throw InputError(fmt::format("{} and {} are the same file, {}; give each its own",
                                 first->second, owner, path.string()));
  }
}

void Outputs::open(const std::string& owner, const Path& path) {
  reserve(owner, path);
  try {
    files_.try_emplace(owner, path);
  } catch (const InputError& error) {
    throw SettingError(owner, error.what());
  }
}

void Outputs::commit() {
  for (auto& entry : files_) {
    entry.second.commit();
  }
}

}  // namespace weft::cli
