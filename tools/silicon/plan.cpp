#include "tools/silicon/plan.h"

#include <fmt/format.h>

#include <set>

#include "sim/core/text.h"
#include "sim/isa/cubin.h"
#include "sim/runtime/code_library.h"
#include "tools/silicon/child_process.h"
#include "tools/silicon/form_table.h"
#include "tools/silicon/harness.h"
#include "tools/silicon/probe_runner.h"
#include "tools/silicon/written_probes.h"

namespace weft::silicon {
namespace {

std::vector<std::byte> built_cubin(std::string_view module, unsigned architecture) {
  const Path file =
      CodeLibrary(program_directory() / "silicon").file(module, architecture, "cubin");
  if (!std::filesystem::exists(file)) {
    throw InputError(file.string() + " is missing; build weftsim-silicon with a CUDA toolkit");
  }
  return read_bytes(file);
}

std::vector<Plan::Form> disassembled_forms(unsigned architecture, const Path& work) {
  const std::vector<Encoding> encodings = forms_to_record(architecture);
  write_file(work / "forms.bin", std::as_bytes(std::span{encodings}));
  const std::string printed =
      nvdisasm({"-b", fmt::format("SM{}", architecture), work / "forms.bin"}, work / "forms.txt");
  std::vector<std::string> texts;
  for (const std::string_view line : split(printed, '\n')) {
    if (line.starts_with("/*") && line.ends_with(';')) {
      const std::size_t start = line.find("*/") + 2;
      texts.push_back(
          fmt::format("{}", fmt::join(words(line.substr(start, line.size() - 1 - start)), " ")));
    }
  }
  if (texts.size() != encodings.size()) {
    throw InputError(
        fmt::format("nvdisasm printed {} of {} forms", texts.size(), encodings.size()));
  }
  std::vector<Plan::Form> forms;
  std::set<std::string> seen;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    if (seen.insert(texts[index]).second) {
      forms.push_back({encodings[index], texts[index]});
    }
  }
  return forms;
}

}  // namespace

Plan::Plan(unsigned architecture, const Path& work)
    : blank_cubin(built_cubin(kBlank, architecture)),
      forms(disassembled_forms(architecture, work)) {
  const auto cubin = with_written_probes(built_cubin(kProbeModule, architecture), architecture);
  const Path file = CodeLibrary(work).file(kProbeModule, architecture, "cubin");
  write_file(file, cubin);
  probes = isa::list_cubin(cubin, nvdisasm({"-c", file}, work / "probes.txt"));
  probes.compiler = WEFT_PROBE_COMPILER;
}

void write_file(const Path& file, std::span<const std::byte> bytes) {
  OutputFile output(file);
  output.write(bytes);
  output.commit();
}

}  // namespace weft::silicon
