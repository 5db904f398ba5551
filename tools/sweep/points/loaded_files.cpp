#include "tools/sweep/points/loaded_files.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "tools/load_log/load_log.h"
#include "tools/sweep/points/input_files.h"

namespace weft::sweep {
namespace {

std::string this_host() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

bool lies_in(const Path& file, const Path& folder) {
  return file.native().starts_with((folder / "").native());
}

bool is_of_the_system(const Path& file) {
  constexpr std::array kFolders{"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64"};
  return std::ranges::any_of(kFolders, [&](const char* folder) { return lies_in(file, folder); });
}

/// As the log has it.
std::string entry_for(const Path& file) {
  struct stat status {};
  ::stat(file.c_str(), &status);
  return fmt::format("{} {} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     file.string());
}

/// Empty if it cannot be read. Each version of a file is read once, however many points load it.
std::string current_digest(const Path& file) {
  static std::mutex mutex;
  static std::map<std::string, std::string> known;
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) {
    return {};
  }
  // Unlike the time of writing, the time of change cannot be set back.
  const std::string version =
      fmt::format("{} {} {}", status.st_ctim.tv_sec, status.st_ctim.tv_nsec, entry_for(file));
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(version);
  try {
    entry->second = is_new ? file_digest(file) : entry->second;
  } catch (const InputError&) {
    return {};
  }
  return entry->second;
}

std::string before_inherited(const char* variable, const std::string& value) {
  const char* inherited = std::getenv(variable);
  return fmt::format("{}={}{}", variable, value,
                     inherited != nullptr ? std::string{":"} + inherited : "");
}

}  // namespace

bool LoadedFiles::have_changed() const {
  const bool is_same_host = host == this_host();
  return std::ranges::any_of(digests, [&](const auto& entry) {
    return (is_same_host || !is_of_the_system(entry.first)) &&
           current_digest(entry.first) != entry.second;
  });
}

LoadLog::LoadLog(const Path& folder)
    : folder_(std::filesystem::weakly_canonical(folder)), file_(folder_ / ".loads.part") {}

LoadLog::~LoadLog() {
  std::error_code missing;
  std::filesystem::remove(file_, missing);
}

std::vector<std::string> LoadLog::environment(Bytes thread_room) const {
  const Path library = library_directory() / load_log::kLibraryName;
  if (std::error_code unreadable; !std::filesystem::exists(library, unreadable)) {
    throw InputError(fmt::format("{} is missing; install weftsim again", library.string()));
  }
  return {before_inherited("LD_AUDIT", library),
          before_inherited("GLIBC_TUNABLES",
                           fmt::format("glibc.rtld.optional_static_tls={}", thread_room.count())),
          fmt::format("{}={}", load_log::kFileVariable, file_.string())};
}

LoadLog::Contents LoadLog::read(const std::vector<std::string>& arguments) const {
  std::error_code unreadable;
  const std::string log =
      std::filesystem::exists(file_, unreadable) ? read_text(file_, Bytes::never()) : "";
  std::set<std::string> entries;
  for (const std::string_view entry : split(log, '\0')) {
    entries.emplace(entry);
  }
  for (const std::string& argument : arguments) {
    if (const std::size_t equals = argument.find("=/"); equals != std::string::npos) {
      entries.insert(entry_for(argument.substr(equals + 1)));
    }
  }

  Contents contents{{this_host()}};
  for (const std::string& entry : entries) {
    const Path name = entry.substr(std::min(entry.find('/'), entry.size()));
    const Path real = std::filesystem::canonical(name, unreadable);
    if (!std::filesystem::is_regular_file(real, unreadable) || lies_in(real, folder_) ||
        is_of_the_simulator(real)) {
      continue;
    }
    // A link in the working folder goes when that is cleared or moved.
    const Path file = lies_in(name, folder_) ? real : name;
    contents.files.digests[file] = current_digest(file);
    if (entry != entry_for(name)) {
      contents.changed_meanwhile = file;
    }
  }
  return contents;
}

}  // namespace weft::sweep
