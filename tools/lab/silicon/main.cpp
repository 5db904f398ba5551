// weftsim-silicon: checks the executor's instructions against a card. See
// docs/reference/instructions.md.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "sim/driver/code_library.h"
#include "sim/isa/architecture.h"
#include "sim/isa/decode/forms.h"
#include "tools/lab/silicon/cases.h"
#include "tools/lab/silicon/form_speed.h"
#include "tools/lab/silicon/plan.h"
#include "tools/lab/silicon/probe_runner.h"
#include "tools/lab/silicon/recorder.h"
#include "tools/lab/silicon/replay.h"

namespace weft::silicon {
namespace {

constexpr std::string_view kUsage =
    "usage: weftsim-silicon record FOLDER   run everything on the first card, save it, replay it\n"
    "       weftsim-silicon replay FOLDER   compare the executor with the folder's recordings\n"
    "       weftsim-silicon cross FOLDER    the same for the probes as compiled for other GPUs\n"
    "       weftsim-silicon time FOLDER     print the executor's nanoseconds for each form there\n"
    "       weftsim-silicon list sm_NN      print what would be run, which needs no card\n"
    "       weftsim-silicon table           print the supported instructions\n";

Path empty_work_folder() {
  Path work = program_directory() / "silicon" / "last-run";
  std::filesystem::remove_all(work);
  std::filesystem::create_directories(work);
  return work;
}

bool replay_and_print(const Recording& recording, const Path& folder) {
  const Verdict forms = replay_forms(recording);
  const Verdict probes = replay_probes(recording, folder);
  for (const Verdict* verdict : {&forms, &probes}) {
    for (const std::string& line : verdict->disagreed) {
      std::cout << line << '\n';
    }
  }
  std::cout << fmt::format(
      "{} (sm_{}, driver {})\n"
      "  forms, {} cases each: {} agree, {} disagree, {} are refused by the decoder\n"
      "  probes: {} agree, {} disagree\n",
      recording.card, recording.architecture, recording.driver, kCasesPerForm, forms.agreed.size(),
      forms.disagreed.size(), forms.refused.size(), probes.agreed.size(), probes.disagreed.size());
  return forms.disagreed.empty() && probes.disagreed.empty();
}

bool record_command(const Path& folder) {
  std::filesystem::create_directories(folder);
  const CardRun run = record_on_card(empty_work_folder());
  const unsigned architecture = run.recording.architecture;
  OutputFile listing(CodeLibrary(folder).file(kProbeModule, architecture));
  OutputFile results(recording_file(folder, architecture));
  listing.write("# What the card ran, listed by 'weftsim-silicon record'. Do not edit.\n" +
                run.probe_listing);
  results.write(to_text(run.recording));
  listing.commit();
  results.commit();
  for (const std::string& subject : run.failed) {
    std::cout << subject << ": the card faulted or hung\n";
  }
  return replay_and_print(run.recording, folder) && run.failed.empty();
}

bool replay_command(const Path& folder) {
  bool found = false;
  bool agrees = true;
  for (const isa::Architecture& known : isa::kArchitectures) {
    if (const Path file = recording_file(folder, known.number); std::filesystem::exists(file)) {
      found = true;
      agrees = replay_and_print(read_recording(file), folder) && agrees;
    }
  }
  if (!found) {
    throw InputError(folder.string() + " holds no recording");
  }
  return agrees;
}

// No probe's results depend on the architecture, so one card's can check code for the others.
bool cross_command(const Path& folder) {
  Recording recording = read_recording(recording_file(folder, isa::kArchitectures.back().number));
  const std::vector<Entry> recorded = recording.probes;
  const Path work = empty_work_folder();
  bool agrees = true;
  for (const isa::Architecture& target : isa::kArchitectures) {
    const isa::Listing probes = Plan(target.number, work).probes;
    const std::string text = isa::to_text(probes);
    write_file(CodeLibrary(work).file(kProbeModule, target.number), std::as_bytes(std::span{text}));
    recording.architecture = target.number;
    recording.probes = recorded;
    std::erase_if(recording.probes, [&](const Entry& probe) {
      return probe.subject.starts_with("written_") ||
             std::ranges::count(probes.kernels, probe.subject, &isa::KernelListing::name) == 0;
    });
    const Verdict verdict = replay_probes(recording, work);
    for (const std::string& line : verdict.disagreed) {
      std::cout << line << '\n';
    }
    std::cout << fmt::format("sm_{}: {} probes agree, {} disagree\n", target.number,
                             verdict.agreed.size(), verdict.disagreed.size());
    agrees = agrees && verdict.disagreed.empty();
  }
  return agrees;
}

void list_command(std::string_view target) {
  const Plan plan(parse_target(target), empty_work_folder());
  std::cout << isa::to_text(plan.probes) << '\n';
  for (const Plan::Form& form : plan.forms) {
    std::cout << "# " << form.text << '\n';
  }
}

void time_command(const Path& folder) {
  const Path file = recording_file(folder, isa::kArchitectures.back().number);
  for (const auto& [form, nanoseconds] : time_forms(read_recording(file))) {
    std::cout << fmt::format("{:.1f}\t{}\n", nanoseconds, form);
  }
}

ExitStatus run_command(const std::vector<std::string>& arguments) {
  const std::string command = arguments.size() == 2 ? arguments[0] : "";
  for (const auto& [name, check] : {std::pair{"record", &record_command},
                                    {"replay", &replay_command},
                                    {"cross", &cross_command}}) {
    if (command == name) {
      return check(arguments[1]) ? ExitStatus::Success : ExitStatus::WrongResult;
    }
  }
  if (arguments == std::vector<std::string>{"table"}) {
    std::cout << isa::instruction_tables();
    return ExitStatus::Success;
  }
  if (command == "list" || command == "time") {
    command == "list" ? list_command(arguments[1]) : time_command(arguments[1]);
    return ExitStatus::Success;
  }
  const bool asked = arguments.size() == 1 && arguments[0] == "--help";
  (asked ? std::cout : std::cerr) << kUsage;
  return asked ? ExitStatus::Success : ExitStatus::BadInput;
}

}  // namespace
}  // namespace weft::silicon

int main(int argc, char** argv) {
  using namespace weft;
  try {
    return static_cast<int>(silicon::run_command({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::cerr << "weftsim-silicon: " << error.what() << '\n';
    const auto* known = dynamic_cast<const Error*>(&error);
    return static_cast<int>(known != nullptr ? known->status() : ExitStatus::BadInput);
  }
}
