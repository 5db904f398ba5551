#include "sim/driver/code_library.h"

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/core/plugins.h"

namespace weft {

CodeLibrary::CodeLibrary() : folder_(data_directory() / "workloads" / "listings") {}

std::shared_ptr<const isa::Kernel> CodeLibrary::kernel(std::string_view module,
                                                       unsigned architecture,
                                                       std::string_view name) {
  const isa::Listing& all = listing(module, architecture);
  try {
    const isa::KernelListing& listed = all.kernel(name);
    auto& decoded = kernels_[&listed];
    if (!decoded) {
      decoded = std::make_shared<isa::Kernel>(listed);
    }
    return decoded;
  } catch (const InputError& error) {
    if (folder_.empty()) {
      throw;
    }
    throw InputError(fmt::format("{}: {}", file(module, architecture).string(), error.what()));
  }
}

const isa::Listing& CodeLibrary::listing(std::string_view module, unsigned architecture) {
  const Path path = file(module, architecture);
  if (!listings_.contains(path)) {
    listings_.emplace(path, isa::read_listing(path));
  }
  return listings_.at(path);
}

Path CodeLibrary::file(std::string_view module, unsigned architecture,
                       std::string_view extension) const {
  const std::string name = fmt::format("{}.sm_{}.{}", module, architecture, extension);
  std::error_code unreadable;
  if (folder_.empty() || loaded_plugins().empty() ||
      std::filesystem::exists(folder_ / name, unreadable)) {
    return folder_ / name;
  }
  // If it is missing everywhere, it is most likely a plug-in's, so the error should name that.
  Path found;
  for (const Path& plugin : loaded_plugins()) {
    if (!std::filesystem::exists(found, unreadable)) {
      found = kernels_folder_of(plugin) / name;
    }
  }
  return found;
}

}  // namespace weft
