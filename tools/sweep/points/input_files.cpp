#include "tools/sweep/points/input_files.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "sim/core/digest.h"
#include "sim/core/error.h"
#include "sim/core/plugins.h"

namespace weft::sweep {
namespace {

bool is_own_library(const Path& file) {
  const std::string name = file.filename();
  return name.starts_with("libweftsim") || name.starts_with("libcudart");
}

}  // namespace

// A digest of the digests of its pieces, so that a file of any size takes little memory.
std::string file_digest(const Path& path) {
  constexpr Bytes kPiece = 1_MiB;
  const InputFile file(path);
  std::vector<std::byte> piece;
  std::string digests;
  for (std::uint64_t offset = 0; offset < file.size().count(); offset += kPiece.count()) {
    piece.resize(std::min(kPiece.count(), file.size().count() - offset));
    file.read(offset, piece);
    digests += digest_of(piece);
  }
  return digest_of(std::as_bytes(std::span{digests}));
}

std::string stamp_of(const Path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0) {
    return {};
  }
  // Whole seconds, on which all nodes of a network file system agree.
  return fmt::format("{} bytes at {}", status.st_size, status.st_mtim.tv_sec);
}

std::vector<Path> files_at(const Path& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_directory(path, unreadable)) {
    return {path};
  }
  std::vector<Path> files;
  try {
    // Each folder once, since links may go round in a circle.
    std::set<Path> folders{std::filesystem::canonical(path)};
    std::filesystem::recursive_directory_iterator walk(
        path, std::filesystem::directory_options::follow_directory_symlink);
    for (; walk != end(walk); ++walk) {
      if (walk->is_regular_file(unreadable)) {
        files.push_back(walk->path());
      } else if (!walk->is_directory(unreadable) ||
                 (walk->is_symlink() && !folders.insert(canonical(walk->path())).second)) {
        walk.disable_recursion_pending();
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.code().message()));
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Path> simulator_files() {
  std::vector<Path> files = files_at(library_directory());
  std::erase_if(files, [](const Path& file) { return !is_own_library(file); });
  std::vector<Path> more{program_directory() / "weftsim",
                         data_directory() / "workloads" / "listings"};
  for (const Path& plugin : loaded_plugins()) {
    more.insert(more.end(), {plugin, kernels_folder_of(plugin)});
  }
  for (const Path& path : more) {
    if (std::error_code unreadable; std::filesystem::exists(path, unreadable)) {
      std::ranges::copy(files_at(path), std::back_inserter(files));
    }
  }
  for (Path& file : files) {
    file = std::filesystem::absolute(file);
  }
  return files;
}

bool is_of_the_simulator(const Path& file) {
  return file == program_directory() / "weftsim" ||
         (is_own_library(file) && file.native().starts_with((library_directory() / "").native()));
}

const InputDigests::Entry& InputDigests::of(const Path& file) {
  if (!known_.contains(file)) {
    known_.emplace(file, Entry{stamp_of(file), file_digest(file)});
  }
  return known_.at(file);
}

}  // namespace weft::sweep
