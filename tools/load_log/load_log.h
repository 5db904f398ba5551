// A log of the programs and libraries that a process and its children load.
//
// LD_AUDIT names the library that writes it; see rtld-audit(7). An entry is a file's size, the
// seconds and nanoseconds of its last write, and its absolute path, with spaces between them and
// a zero byte after.
#pragma once

namespace weft::load_log {

constexpr const char* kLibraryName = "libweftsim-load-log.so";
/// Names the file that the entries are added to.
constexpr const char* kFileVariable = "WEFTSIM_LOAD_LOG";

}  // namespace weft::load_log
