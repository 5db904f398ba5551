#pragma once

#include <map>
#include <memory>
#include <string>

#include "sim/driver/cubin_module.h"

namespace weft {

/// A folder of listings named MODULE.sm_NN.sass. Each kernel is read and decoded once.
class CodeLibrary {
 public:
  /// The listings that come with weftsim.
  CodeLibrary();
  explicit CodeLibrary(Path folder) : folder_(std::move(folder)) {}

  /// Another folder, for modules that its own lacks.
  void add_folder(Path folder) { more_folders_.push_back(std::move(folder)); }
  /// Adds a module that is in no file of the folder.
  void add(std::string_view module, unsigned architecture, std::shared_ptr<CubinModule> code) {
    cubins_.emplace(file(module, architecture), std::move(code));
  }

  /// Throws InputError.
  std::shared_ptr<const isa::Kernel> kernel(std::string_view module, unsigned architecture,
                                            std::string_view name);
  /// Of an added module, only the outline.
  const isa::Listing& listing(std::string_view module, unsigned architecture);

  /// The module's file with the given extension: the folder's own, or else an added folder's or a
  /// plug-in's.
  [[nodiscard]] Path file(std::string_view module, unsigned architecture,
                          std::string_view extension = "sass") const;
  /// The same, or else the file for sm_80 if a GPU of this architecture can run that.
  [[nodiscard]] Path file_for(std::string_view module, unsigned architecture,
                              std::string_view extension = "sass") const;

 private:
  Path folder_;
  std::vector<Path> more_folders_;
  std::map<Path, isa::Listing> listings_;
  std::map<Path, std::shared_ptr<CubinModule>> cubins_;
  std::map<const isa::KernelListing*, std::shared_ptr<const isa::Kernel>> kernels_;
};

}  // namespace weft
