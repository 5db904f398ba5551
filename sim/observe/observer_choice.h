#pragma once

#include "sim/observe/observers.h"

namespace weft {

/// The observers that a config asks for.
class ObserverChoice {
 public:
  static constexpr std::string_view kSection = "analysis";

  void describe(Schema& schema) {
    choice_.describe(schema, "observers", "Watch the run, and change no result");
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return choice_.names(); }

  /// Throws SettingError if one needs timing that the machine does not have.
  void add_to(Observers& observers, bool has_timing) const;

 private:
  ExtensionChoice choice_{Observer::kKind, Extension::kFits};
};

}  // namespace weft
