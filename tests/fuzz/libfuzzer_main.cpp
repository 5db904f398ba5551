// libFuzzer's entry points. tools/lab/fuzz builds and runs this.
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/readers.h"

namespace {

/// Holds `corpus`, and the files that inputs are written to.
weft::Path fuzzing_folder() {
  const char* folder = std::getenv("WEFT_FUZZ_FOLDER");
  return std::filesystem::absolute(folder != nullptr ? folder : ".");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes the names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (const std::string& seed : weft::fuzz::seeds(fuzzing_folder())) {
    std::ofstream(fuzzing_folder() / "corpus" / ("seed-" + seed.substr(0, 1))) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weft::fuzz::try_input({reinterpret_cast<const char*>(data), size}, fuzzing_folder());
  return 0;
}
// NOLINTEND(readability-identifier-naming)
