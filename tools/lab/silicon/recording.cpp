#include "tools/lab/silicon/recording.h"

#include <fmt/format.h>

#include "sim/core/digest.h"
#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/isa/architecture.h"

namespace weft::silicon {
namespace {

constexpr std::size_t kDigestDigits = 12;

std::pair<std::string, std::string> first_word_and_rest(std::string_view line) {
  const std::string_view first = line.substr(0, line.find(' '));
  return {std::string(first), std::string(trim(line.substr(first.size())))};
}

Entry parse_entry(std::string_view text) {
  const auto [digest, subject] = first_word_and_rest(text);
  if (digest.size() != kDigestDigits || subject.empty()) {
    throw InputError(fmt::format("{} is not a digest and its subject", in_quotes(text)));
  }
  return {digest, subject};
}

void parse_recording_line(std::string_view line, Recording& recording, CaseKind& cases) {
  const auto [first, rest] = first_word_and_rest(line);
  if (first == ".card") {
    recording.card = rest;
  } else if (first == ".driver") {
    recording.driver = rest;
  } else if (first == ".target") {
    recording.architecture = parse_target(rest);
  } else if (first == ".probe") {
    recording.probes.push_back(parse_entry(rest));
  } else if (first == ".cases") {
    cases =
        static_cast<CaseKind>(index_among({kCaseKindNames.begin(), kCaseKindNames.end()}, rest));
  } else {
    recording.forms.push_back(parse_entry(line));
    recording.forms.back().cases = cases;
  }
}

}  // namespace

unsigned parse_target(std::string_view text) {
  for (const isa::Architecture& known : isa::kArchitectures) {
    if (text == fmt::format("sm_{}", known.number)) {
      return known.number;
    }
  }
  throw InputError(fmt::format("unknown target {}", in_quotes(text)));
}

std::string short_digest(std::span<const std::byte> results) {
  return digest_of(results).substr(0, kDigestDigits);
}

Path recording_file(const Path& folder, unsigned architecture) {
  return folder / fmt::format("results.sm_{}.txt", architecture);
}

Recording read_recording(const Path& file) {
  const std::string text = read_text(file, 16_MiB);
  const std::string version = fmt::format(".version {}", kRecordingVersion);
  Recording recording;
  CaseKind cases = CaseKind::Integers;
  bool has_version = false;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    try {
      if (std::exchange(has_version, true)) {
        parse_recording_line(line, recording, cases);
      } else if (line != version) {
        throw InputError(
            fmt::format("expected '{}', not {}; record anew", version, in_quotes(line)));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  }
  if (recording.architecture == 0 || recording.forms.empty()) {
    throw InputError(fmt::format("{}: the recording has no target or no forms", file.string()));
  }
  return recording;
}

std::string to_text(const Recording& recording) {
  std::string text = fmt::format(
      "# Measured on a card by 'weftsim-silicon record'. Do not edit.\n"
      ".version {}\n.card {}\n.driver {}\n.target sm_{}\n",
      kRecordingVersion, recording.card, recording.driver, recording.architecture);
  for (const Entry& probe : recording.probes) {
    text += fmt::format(".probe {} {}\n", probe.digest, probe.subject);
  }
  std::optional<CaseKind> cases;
  for (const Entry& form : recording.forms) {
    if (std::exchange(cases, form.cases) != form.cases) {
      text += fmt::format(".cases {}\n", kCaseKindNames.at(static_cast<std::size_t>(form.cases)));
    }
    text += fmt::format("{} {}\n", form.digest, form.subject);
  }
  return text;
}

}  // namespace weft::silicon
