#include "tools/cli/outputs.h"

#include <elf.h>
#include <fmt/format.h>

#include <fstream>

#include "sim/core/destination.h"
#include "sim/core/file_guard.h"

namespace weft::cli {
namespace {

/// Nobody knows in advance which of these a run will load, and none is ever an earlier report.
bool holds_machine_code(const Path& file) {
  std::string start(SELFMAG, '\0');
  if (std::error_code unreadable; std::filesystem::is_regular_file(file, unreadable)) {
    std::ifstream(file, std::ios::binary).read(start.data(), SELFMAG);
  }
  return start == ELFMAG;
}

}  // namespace

Outputs::Outputs(const Arguments& arguments, const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    if (const auto path = arguments.value(option)) {
      reserve("--" + option, *path);
      open("--" + option, *path);
    }
  }
}

void Outputs::reserve(const std::string& option, const Path& path) {
  claim_output(option, path);
  if (holds_machine_code(destination_of(path).file)) {
    throw SettingError(
        option, fmt::format("{} is a program or a library; name another file", path.string()));
  }
}

void Outputs::open(const std::string& owner, const Path& path) {
  claim_output(owner, path);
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
