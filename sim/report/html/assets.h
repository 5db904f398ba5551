// The files in sim/report/html/assets, which the build embeds.
#pragma once

namespace weft::html {

extern const char* const kStyleSheet;
extern const char* const kScript;

}  // namespace weft::html
