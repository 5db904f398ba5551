#include "tools/cuda/launcher/program_survey.h"

#include <elf.h>

#include <map>

#include "sim/isa/architecture.h"
#include "sim/isa/decode/survey.h"
#include "tools/cuda/launcher/code_image.h"
#include "tools/cuda/launcher/device_code.h"
#include "tools/cuda/launcher/driver_calls.h"
#include "tools/cuda/launcher/foreign_libraries.h"
#include "tools/cuda/launcher/host_image.h"

namespace weft::cuda::launcher {
namespace {

#define WEFT_CALL(name) #name,
#define WEFT_HINT(name) #name,
#define WEFT_REFUSED(name)
constexpr auto kAcceptedCalls = std::to_array<std::string_view>({
#include "tools/cuda/launcher/calls.def"
});

bool is_lacking(std::string_view symbol) {
  if (is_call_with_prefix(symbol, "cuda")) {
    return std::ranges::count(kAcceptedCalls, symbol) == 0;
  }
  const bool is_of_driver = is_call_with_prefix(symbol, "cu");
  return (is_of_driver || is_call_with_prefix(symbol, "nvml")) &&
         std::ranges::none_of(is_of_driver ? driver_calls() : nvml_calls(), [&](const auto& call) {
           return call.symbol == symbol && call.support != Support::Refused;
         });
}

void survey_host(const isa::ElfFile& elf, bool is_linked, ProgramSurvey& survey) {
  for (std::string_view symbol : needed_symbols(elf)) {
    if (symbol.ends_with("_ptsz") || symbol.ends_with("_ptds")) {
      symbol = symbol.substr(0, symbol.rfind('_'));
    }
    if (is_lacking(symbol)) {
      survey.calls.emplace(symbol);
    }
  }
  for (const Finding& finding : foreign_libraries_of(elf)) {
    survey.obstacles.insert(finding.message);
  }
  try {
    if (is_linked) {
      check_runtime(elf);
    }
  } catch (const InputError& error) {
    survey.obstacles.emplace(error.what());
  }
}

/// That of its newest machine code, or else the newest for which its PTX can be compiled.
unsigned best_architecture_for(const FatBinary& binary) {
  unsigned best = isa::kArchitectures.back().number;
  for (const isa::Architecture& known : isa::kArchitectures) {
    const auto entry = binary.entry_for(known.number);
    best = entry && !entry->is_ptx ? entry->architecture : best;
  }
  return best;
}

void survey_code(std::vector<std::byte> bytes, ProgramSurvey& survey,
                 std::map<std::string, MissingForm>& forms) {
  const isa::CompilerNotes notes = isa::compiler_notes(bytes);
  survey.device_functions.insert(notes.missing_functions.begin(), notes.missing_functions.end());
  isa::Cubin cubin(std::move(bytes), disassemble);
  for (const isa::KernelListing& outline : cubin.outline().kernels) {
    const isa::KernelListing kernel = cubin.kernel(outline.name);
    ++survey.kernels;
    survey.architectures.insert(kernel.architecture);
    survey.instructions += kernel.instructions.size();
    std::set<std::string> in_kernel;
    for (const auto& [listed, reason] : isa::refused_instructions(kernel)) {
      const std::string form = isa::form_of_text(listed->text);
      const MissingForm first{form, reason, listed->text, kernel.name, listed->source};
      MissingForm& missing = forms.try_emplace(form, first).first->second;
      ++missing.uses;
      missing.kernels += in_kernel.insert(form).second ? 1 : 0;
      survey.refused_kernels.insert(kernel.name);
    }
  }
}

/// `code` is a fat binary, or cubins.
void survey_for(const auto& code, const std::set<unsigned>& architectures, unsigned best,
                ProgramSurvey& survey, std::map<std::string, MissingForm>& forms) {
  for (const unsigned architecture : architectures.empty() ? std::set{best} : architectures) {
    try {
      survey_code(cubin_for(code, architecture), survey, forms);
    } catch (const NoCodeForGpu& mismatch) {
      survey.obstacles.emplace(mismatch.what());
    }
  }
}

/// Surveys the host's code, and returns the fat binaries that it holds.
std::span<const std::byte> survey_host_file(std::span<const std::byte> image,
                                            ProgramSurvey& survey) {
  const isa::ElfFile elf(image);
  if (elf.section("__nv_relfatbin").size != 0 && elf.section(".nv_fatbin").size == 0) {
    throw InputError("its device code is relocatable, and not linked yet; check the program");
  }
  survey_host(elf, isa::read_at<Elf64_Ehdr>(image, 0).e_type != ET_REL, survey);
  return elf.section(".nv_fatbin").bytes;
}

ProgramSurvey survey_image(const std::vector<std::byte>& image,
                           const std::set<unsigned>& architectures) {
  ProgramSurvey survey;
  std::map<std::string, MissingForm> forms;
  if (is_elf(image) && isa::read_at<Elf64_Ehdr>(image, 0).e_machine == EM_CUDA) {
    const unsigned own = architecture_of_cubin(image);
    survey_for(std::map<unsigned, std::vector<std::byte>>{{own, image}}, architectures, own, survey,
               forms);
  } else {
    for (const FatBinary& binary :
         FatBinary::all_in(is_elf(image) ? survey_host_file(image, survey) : image)) {
      if (!binary.has_no_code()) {
        survey_for(binary, architectures, best_architecture_for(binary), survey, forms);
      }
    }
  }
  for (auto& [form, missing] : forms) {
    survey.forms.push_back(std::move(missing));
  }
  std::ranges::stable_sort(survey.forms, std::greater{}, &MissingForm::uses);
  return survey;
}

}  // namespace

ProgramSurvey survey_program(const Path& file, const std::set<unsigned>& architectures) {
  const std::vector<std::byte> image = read_bytes(file);
  if (!is_elf(image) && kind_of_image(image) != ImageKind::FatBinary) {
    throw InputError("it is no ELF file; for a script, check the programs that it starts");
  }
  try {
    return survey_image(image, architectures);
  } catch (const isa::BadBytes& bad) {
    throw bad.within(image);
  }
}

}  // namespace weft::cuda::launcher
