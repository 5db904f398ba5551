#pragma once

#include <string>

namespace weft {

/// A JSON Schema of experiment files, for editors, with the keys of all loaded plug-ins. Its
/// definitions `system` and `gpu` describe presets. It knows no rule that spans several keys.
std::string experiment_schema();

}  // namespace weft
