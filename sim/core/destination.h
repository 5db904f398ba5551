// Where an output's name leads.
#pragma once

#include <optional>

#include "sim/core/files.h"

namespace weft {

/// The name for standard output.
constexpr const char* kStandardOutputName = "-";

struct Destination {
  /// Absolute, with all links followed, even a last one whose target is yet to be made.
  Path file;
  /// Of this process, if the name is one for that: `-`, /dev/stdout, /dev/fd/3 and the like.
  std::optional<int> descriptor{};
};

Destination destination_of(const Path& name);

/// Keeps standard output for the destination that names it. While this lives, whatever this
/// process and its children print goes to standard error instead.
class StandardOutputKept {
 public:
  StandardOutputKept();
  ~StandardOutputKept();
  StandardOutputKept(const StandardOutputKept&) = delete;
  StandardOutputKept& operator=(const StandardOutputKept&) = delete;
};

}  // namespace weft
