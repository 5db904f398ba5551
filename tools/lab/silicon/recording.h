// What a card computed. docs/reference/instructions.md has the format.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sim/core/files.h"
#include "tools/lab/silicon/cases.h"

namespace weft::silicon {

constexpr unsigned kRecordingVersion = 2;

struct Entry {
  std::string digest;
  std::string subject;                  ///< A form as nvdisasm prints it, or the name of a probe.
  CaseKind cases = CaseKind::Integers;  ///< For a form.
};

struct Recording {
  std::string card;
  std::string driver;
  unsigned architecture = 0;  ///< 89 for sm_89.
  std::vector<Entry> probes;
  std::vector<Entry> forms;
};

/// 89 for "sm_89". Throws InputError.
unsigned parse_target(std::string_view text);

/// Short enough to keep thousands, and long enough that no wrong result matches by chance.
std::string short_digest(std::span<const std::byte> results);

/// The recording's file in a folder. The listing of its probes lies beside it.
Path recording_file(const Path& folder, unsigned architecture);

/// Throws InputError, naming the file and line.
Recording read_recording(const Path& file);
std::string to_text(const Recording& recording);

}  // namespace weft::silicon
