#include "tools/cuda/launcher/notes.h"

#include <algorithm>
#include <cstdio>

#include "tools/cuda/launcher/exchange.h"

namespace weft::cuda::launcher {
namespace {

constexpr std::string_view kNoteExtension = ".note";

}  // namespace

// A note is the target of a symbolic link, which appears whole, and only once.
void leave_note(const Path& exchange, const Finding& finding) {
  const std::string name = std::to_string(std::hash<std::string>{}(finding.message));
  std::error_code failure;
  std::filesystem::create_symlink(finding.kind + ' ' + finding.message,
                                  (exchange / name).concat(kNoteExtension), failure);
  if (failure != std::errc::file_exists) {
    static_cast<void>(std::fputs(("weftsim: " + finding.message + "\n").c_str(), stderr));
  }
}

void leave_note(const Finding& finding) {
  if (const char* exchange = std::getenv(kExchangeVariable)) {
    leave_note(exchange, finding);
  }
}

std::vector<Finding> read_notes(const Path& exchange) {
  std::vector<Finding> notes;
  for (const auto& file : std::filesystem::directory_iterator(exchange)) {
    if (file.path().extension() == kNoteExtension) {
      const std::string text = std::filesystem::read_symlink(file);
      const std::size_t gap = text.find(' ');
      notes.push_back({text.substr(0, gap), text.substr(gap + 1)});
    }
  }
  std::sort(notes.begin(), notes.end(),
            [](const Finding& a, const Finding& b) { return a.message < b.message; });
  return notes;
}

}  // namespace weft::cuda::launcher
