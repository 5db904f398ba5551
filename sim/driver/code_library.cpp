#include "sim/driver/code_library.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/error.h"
#include "sim/core/plugins.h"

namespace weft {

CodeLibrary::CodeLibrary() : folder_(data_directory() / "workloads" / "listings") {}

std::shared_ptr<const isa::Kernel> CodeLibrary::kernel(std::string_view module,
                                                       unsigned architecture,
                                                       std::string_view name) {
  if (const auto added = cubins_.find(file(module, architecture)); added != cubins_.end()) {
    return added->second->kernel(name);
  }
  const isa::Listing& all = listing(module, architecture);
  try {
    const isa::KernelListing& listed = all.kernel(name);
    auto& decoded = kernels_[&listed];
    if (!decoded) {
      decoded = std::make_shared<isa::Kernel>(listed);
    }
    return decoded;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_for(module, architecture).string(), error.what()));
  }
}

const isa::Listing& CodeLibrary::listing(std::string_view module, unsigned architecture) {
  const Path path = file_for(module, architecture);
  if (const auto added = cubins_.find(path); added != cubins_.end()) {
    return added->second->cubin().outline();
  }
  if (!listings_.contains(path)) {
    listings_.emplace(path, isa::read_listing(path));
  }
  return listings_.at(path);
}

Path CodeLibrary::file(std::string_view module, unsigned architecture,
                       std::string_view extension) const {
  const std::string name = fmt::format("{}.sm_{}.{}", module, architecture, extension);
  std::vector<Path> others = more_folders_;
  std::ranges::transform(loaded_plugins(), std::back_inserter(others), kernels_folder_of);
  // If it is missing everywhere, it is most likely the user's own, so the error should name that.
  Path found = folder_ / name;
  for (const Path& other : others) {
    if (std::error_code unreadable;
        !folder_.empty() && !std::filesystem::exists(found, unreadable)) {
      found = other / name;
    }
  }
  return found;
}

Path CodeLibrary::file_for(std::string_view module, unsigned architecture,
                           std::string_view extension) const {
  Path own = file(module, architecture, extension);
  std::error_code unreadable;
  if (folder_.empty() || listings_.contains(own) || std::filesystem::exists(own, unreadable)) {
    return own;
  }
  Path oldest = file(module, architecture / 10 * 10, extension);
  return std::filesystem::exists(oldest, unreadable) ? oldest : own;
}

}  // namespace weft
