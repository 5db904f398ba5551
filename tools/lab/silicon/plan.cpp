#include "tools/lab/silicon/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/core/text.h"
#include "sim/driver/code_library.h"
#include "sim/isa/listing/cubin.h"
#include "sim/isa/listing/nan_immediates.h"
#include "tools/cuda/launcher/toolkit.h"
#include "tools/lab/silicon/forms/form_table.h"
#include "tools/lab/silicon/harness.h"
#include "tools/lab/silicon/probe_runner.h"
#include "tools/lab/silicon/written_probes.h"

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

/// Every form, still without its text, and those with the same cases together.
std::vector<Plan::Form> forms_to_record(unsigned architecture) {
  std::vector<FormFamily> families = float_families(architecture);
  families.push_back({CaseKind::Integers, integer_arithmetic_forms(architecture) +
                                              integer_function_forms(architecture)});
  std::ranges::copy(conversion_families(architecture), std::back_inserter(families));
  std::vector<Plan::Form> forms;
  for (std::size_t kind = 0; kind < kCaseKindNames.size(); ++kind) {
    for (const FormFamily& family : families) {
      for (const Encoding& bits : family.forms.encodings()) {
        if (family.cases == static_cast<CaseKind>(kind)) {
          forms.push_back({bits, family.cases, {}});
        }
      }
    }
  }
  return forms;
}

std::string nvdisasm(const std::vector<std::string>& arguments, const Path& work) {
  return read_text(cuda::launcher::run_tool("nvdisasm", arguments, work), 256_MiB);
}

std::vector<Plan::Form> disassembled_forms(unsigned architecture, const Path& work) {
  const std::vector<Plan::Form> all = forms_to_record(architecture);
  std::vector<Encoding> encodings;
  std::ranges::transform(all, std::back_inserter(encodings), &Plan::Form::bits);
  write_file(work / "forms.bin", std::as_bytes(std::span{encodings}));
  const std::string printed =
      nvdisasm({"-b", fmt::format("SM{}", architecture), work / "forms.bin"}, work);
  std::vector<std::string_view> texts;
  for (const std::string_view line : split(printed, '\n')) {
    if (line.starts_with("/*") && line.ends_with(';')) {
      const std::size_t start = line.find("*/") + 2;
      texts.push_back(trim(line.substr(start, line.size() - 1 - start)));
    }
  }
  if (texts.size() != encodings.size()) {
    throw InputError(
        fmt::format("nvdisasm printed {} of {} forms", texts.size(), encodings.size()));
  }
  std::vector<Plan::Form> forms;
  std::set<std::string> seen;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::string text = isa::with_exact_nans(texts[index], all[index].bits[field::kImmediate]);
    if (seen.insert(text).second) {
      forms.push_back({all[index].bits, all[index].cases, text});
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
  probes = isa::list_cubin(cubin, nvdisasm({"-c", file}, work));
  probes.compiler = WEFT_PROBE_COMPILER;
}

void write_file(const Path& file, std::span<const std::byte> bytes) {
  OutputFile output(file);
  output.write(bytes);
  output.commit();
}

}  // namespace weft::silicon
