#include "sim/core/file_guard.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "sim/core/destination.h"
#include "sim/core/error.h"

namespace weft {
namespace {

/// What all names of a file share: its inode, or its path while it has none. Empty for a device.
std::string identity_of(const Destination& place) {
  struct stat status {};
  if (place.descriptor ? ::fstat(*place.descriptor, &status) != 0
                       : ::stat(place.file.c_str(), &status) != 0) {
    return place.file;
  }
  return S_ISCHR(status.st_mode) ? "" : fmt::format("{}:{}", status.st_dev, status.st_ino);
}

struct FileUse {
  std::string role;
  Path name;
  Destination place = destination_of(name);
  std::string identity = identity_of(place);
  std::string pattern{};  ///< If it is a folder: the files below it that are meant too.
  bool is_read_back = false;

  /// A file that has been removed or replaced may have left its inode to another.
  [[nodiscard]] bool is_current() const { return identity_of(place) == identity; }

  [[nodiscard]] bool covers(const FileUse& other) const {
    const std::string folder = place.file / "";
    const std::string& file = other.place.file.native();
    return (!identity.empty() && identity == other.identity && is_current() &&
            other.is_current()) ||
           (!pattern.empty() && file.starts_with(folder) &&
            ::fnmatch(pattern.c_str(), file.c_str() + folder.size(), 0) == 0);
  }
};

/// Only an output takes `-` for a stream.
FileUse input_use(const std::string& role, const Path& path) {
  return {role, path, destination_of("." / path)};
}

InputError clash_of(const FileUse& first, const FileUse& second) {
  const bool is_first_named = second.place.descriptor || !second.pattern.empty();
  return InputError(fmt::format("{} and {} are the same file, {}; give each its own", first.role,
                                second.role, (is_first_named ? first : second).name.string()));
}

class GuardedFiles {
 public:
  GuardedFiles() {
    for (const auto& [role, descriptor] :
         {std::pair{"standard output", STDOUT_FILENO}, {"standard error", STDERR_FILENO}}) {
      if (struct stat status{}; ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        streams_.push_back({role, {}, {{}, descriptor}});
      }
    }
  }

  void add_input(const FileUse& input) {
    const auto claim = std::ranges::find_if(claims_, [&](auto& one) { return one.covers(input); });
    if (input.identity.empty() || (claim != claims_.end() && claim->is_read_back)) {
      return;
    }
    // Before the error, so that the file stays safe even if a caller goes on without it.
    if (FileUse& known = inputs_.try_emplace(input.identity, input).first->second;
        !known.is_current()) {
      known = input;
    }
    if (claim != claims_.end()) {
      throw clash_of(*claim, input);
    }
  }

  void add_claim(const FileUse& output) {
    for (const auto& entry : inputs_) {
      if (output.covers(entry.second)) {
        throw clash_of(output, entry.second);
      }
    }
    for (const FileUse& claim : claims_) {
      if (claim.role != output.role && (claim.covers(output) || output.covers(claim))) {
        throw clash_of(claim, output);
      }
    }
    // What is written through a descriptor follows what was printed, and replaces nothing.
    if (!output.place.descriptor) {
      check_streams(output);
    }
    if (output.name == kStandardOutputName && !kept_) {
      kept_.emplace();
    }
    claims_.push_back(output);
  }

  void check_streams(const FileUse& file) const {
    for (const FileUse& stream : streams_) {
      if (stream.covers(file)) {
        throw clash_of(stream, file);
      }
    }
  }

  void check_inputs(const FileUse& output) const {
    const auto input = inputs_.find(output.identity);
    if (input != inputs_.end() && input->second.is_current()) {
      throw clash_of(output, input->second);
    }
  }

 private:
  std::map<std::string, FileUse> inputs_;  ///< By identity.
  std::vector<FileUse> claims_;
  std::vector<FileUse> streams_;  ///< Those that are redirected to files.
  std::optional<StandardOutputKept> kept_;
};

std::mutex guarded_files_mutex;
std::unique_ptr<GuardedFiles> guarded_files;

template <class Action>
void if_guarded(Action action) {
  const std::lock_guard lock(guarded_files_mutex);
  if (guarded_files) {
    action(*guarded_files);
  }
}

void claim_tree(const std::string& owner, const Path& path, const std::string& pattern,
                bool is_read_back) {
  if_guarded([&](GuardedFiles& files) {
    std::error_code unreadable;
    FileUse tree{owner, path, {std::filesystem::weakly_canonical("." / path, unreadable)}};
    tree.pattern = pattern;
    tree.is_read_back = is_read_back;
    files.add_claim(tree);
  });
}

}  // namespace

FileGuard::FileGuard() {
  const std::lock_guard lock(guarded_files_mutex);
  guarded_files = std::make_unique<GuardedFiles>();
}

FileGuard::~FileGuard() {
  const std::lock_guard lock(guarded_files_mutex);
  guarded_files.reset();
}

void guard_input(const Path& path) {
  if_guarded([&](GuardedFiles& files) {
    const FileUse input = input_use("an input", path);
    files.add_input(input);
    files.check_streams(input);
  });
}

void guard_file(const std::string& role, const Path& path) {
  if_guarded([&](GuardedFiles& files) {
    std::error_code unreadable;
    const auto status = std::filesystem::status(path, unreadable);
    if (!path.empty() && (is_regular_file(status) || !exists(status))) {
      files.add_input(input_use(role, path));
    }
  });
}

void check_output(const Path& path) {
  if_guarded([&](GuardedFiles& files) { files.check_inputs({"an output", path}); });
}

void claim_output(const std::string& owner, const Path& path) {
  if_guarded([&](GuardedFiles& files) { files.add_claim({owner, path}); });
}

void claim_outputs(const std::string& owner, const Path& folder, const std::string& pattern) {
  claim_tree(owner, folder, pattern, false);
}

void claim_workspace(const std::string& owner, const Path& path) {
  claim_tree(owner, path, "*", true);
}

}  // namespace weft
