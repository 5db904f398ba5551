#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/cuda/launcher/jit.h"

namespace weft::cuda {

/// What a program asks of the driver's compiler and linker, as a list of `CUjit_option`. Their
/// logs go back through the program's own arrays, which must outlive it. All of these throw
/// CallFailure.
class JitOptions {
 public:
  JitOptions() = default;
  JitOptions(unsigned count, const unsigned* options, void** values) {
    add(count, options, values);
  }
  void add(unsigned count, const unsigned* options, void** values);

  /// If it has asked for one.
  [[nodiscard]] std::optional<unsigned> architecture() const { return architecture_; }
  /// The first option that weftsim cannot honour.
  [[nodiscard]] const std::optional<std::string>& lacking() const { return lacking_; }

  std::vector<std::byte> compile(std::string_view ptx, unsigned architecture,
                                 bool is_relocatable = false);
  std::vector<std::byte> link(std::span<const launcher::LinkInput> inputs, unsigned architecture,
                              bool is_specific);

 private:
  struct Log {
    char* text = nullptr;
    std::size_t room = 0;
    void** length = nullptr;

    void write(std::string_view message) const;
  };

  void add_one(unsigned option, void*& value);

  std::vector<std::string> flags_{"-lineinfo"};
  std::optional<unsigned> architecture_;
  std::optional<std::string> lacking_;
  Log info_;
  Log errors_;
};

}  // namespace weft::cuda
