// The executor against what real cards computed.
// docs/reference/instructions.md says how to record anew.
#include <hwy/targets.h>

#include <set>

#include "sim/core/text.h"
#include "sim/driver/code_library.h"
#include "sim/isa/architecture.h"
#include "sim/isa/decode/forms.h"
#include "tests/support/test_machine.h"
#include "tools/lab/silicon/matrices/matrix_replay.h"
#include "tools/lab/silicon/probe_runner.h"
#include "tools/lab/silicon/replay.h"

namespace weft::test {
namespace {

using silicon::Recording;
using ::testing::IsEmpty;

Path recordings_folder() { return Path{WEFT_SOURCE_DIR} / "configs/measurements/silicon"; }

/// The recording for sm_90, which has every instruction.
Recording hopper_recording() {
  return silicon::read_recording(silicon::recording_file(recordings_folder(), 90));
}

std::vector<Recording> all_recordings() {
  std::vector<Recording> recordings;
  for (const isa::Architecture& known : isa::kArchitectures) {
    const Path file = silicon::recording_file(recordings_folder(), known.number);
    if (known.number == 90 || std::filesystem::exists(file)) {
      recordings.push_back(silicon::read_recording(file));
    }
  }
  return recordings;
}

std::string mnemonic_in(std::string_view instruction) {
  const std::string_view opcode = words(instruction).at(instruction.starts_with('@') ? 1 : 0);
  return std::string(opcode.substr(0, opcode.find('.')));
}

TEST(Silicon, ArithmeticGivesTheCardsResults) {
  for (const Recording& recording : all_recordings()) {
    const silicon::Verdict verdict = silicon::replay_forms(recording);
    EXPECT_THAT(verdict.disagreed, IsEmpty()) << recording.card;
    EXPECT_THAT(verdict.refused, IsEmpty()) << recording.card;
  }
}

TEST(SlowSilicon, ArithmeticGivesTheCardsResultsWithNarrowerVectorsToo) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(targets.at(std::min<std::size_t>(1, targets.size() - 1)));
  EXPECT_THAT(silicon::replay_forms(hopper_recording()).disagreed, IsEmpty());
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Silicon, ProbesGiveTheCardsResults) {
  for (const Recording& recording : all_recordings()) {
    EXPECT_THAT(silicon::replay_probes(recording, recordings_folder()).disagreed, IsEmpty())
        << recording.card;
  }
}

// The timing model delays loads and lets warps overtake each other, which no result may show.
TEST(SlowSilicon, ProbesGiveTheCardsResultsWhenTimed) {
  const Experiment system = Experiment::of_system("h200", {"system.gpu.sms=2"});
  CodeLibrary library(recordings_folder());
  for (const silicon::Entry& probe : hopper_recording().probes) {
    const auto machine = make_machine(BackendKind::Sim, system.system(), {});
    Driver driver(*machine, library);
    driver.print_to([](std::string_view /*text*/) {});
    const auto output = silicon::run_probe(driver, driver.create_stream({}), probe.subject);
    EXPECT_EQ(silicon::short_digest(output), probe.digest) << probe.subject;
  }
}

TEST(Silicon, EveryMnemonicOfTheDecoderHasRunOnACard) {
  const Recording recording = hopper_recording();
  std::set<std::string> recorded;
  for (const silicon::Entry& form : recording.forms) {
    recorded.insert(mnemonic_in(form.subject));
  }
  CodeLibrary library(recordings_folder());
  for (const isa::KernelListing& kernel : library.listing(silicon::kMatrixModule, 90).kernels) {
    for (const auto& listed : kernel.instructions) {
      recorded.insert(mnemonic_in(listed.text));
    }
  }
  recorded.insert("QMMA");  // Only sm_89 has it. It shares its meaning with QGMMA.
  for (const silicon::Entry& probe : recording.probes) {
    for (const auto& listed :
         library.listing(silicon::kProbeModule, 90).kernel(probe.subject).instructions) {
      recorded.insert(mnemonic_in(listed.text));
    }
  }
  // These need whole programs, and tests/programs/hopper has them.
  recorded.insert({"UTMALDG", "UTMASTG", "UTMAREDG", "UTMAPF", "UTMACCTL", "UCGABAR_ARV",
                   "UCGABAR_WAIT", "STAS", "REDAS"});
  // Likewise tests/programs/textures.
  recorded.insert({"TEX", "TXD", "TLD4", "TLD", "TXQ", "SULD", "SUST"});
  recorded.insert("LDGMC");  // It needs several cards and a switch, and has run on none.
  // sm_90 spells these VIMNMX and REDG, and they share their decoding and meaning with those.
  recorded.insert({"", "IMNMX", "RED"});
  for (const isa::Family& family : isa::form_families()) {
    for (const isa::Form& form : family.forms) {
      for (const std::string_view name : {form.mnemonic, form.uniform_mnemonic}) {
        EXPECT_TRUE(recorded.contains(std::string(name)))
            << name << " has no case: add one in tools/lab/silicon, and record anew";
      }
    }
  }
}

TEST(Silicon, FormsOnWhichACardFaultsAreRefused) {
  Recording recording = hopper_recording();
  recording.forms = {{"", "IADD3 R12, -R8, -R9, R10"},
                     {"", "UIADD3.X UR12, ~UR8, ~UR9, UR10, UP2, UP3"},
                     {"", "LEA R12, -R8, -UR9, 0x1f"}};
  EXPECT_EQ(silicon::replay_forms(recording).refused.size(), recording.forms.size());
}

TEST(Silicon, ReplayNoticesOtherResults) {
  Recording recording = hopper_recording();
  const std::string moved = recording.forms.front().digest;
  recording.forms = {{moved, "MOV R16, R9"}, {moved, "MOV R16, R8"}, {moved, "HMMA R16, R8, R9"}};
  const silicon::Verdict forms = silicon::replay_forms(recording);
  EXPECT_THAT(forms.agreed, ElementsAre("MOV R16, R9"));
  EXPECT_THAT(forms.disagreed, ElementsAre("MOV R16, R8: the scalar results differ"));
  EXPECT_THAT(forms.refused, ElementsAre("HMMA R16, R8, R9"));

  recording.probes = {{moved, "calls"}, {moved, "absent"}};
  EXPECT_THAT(silicon::replay_probes(recording, recordings_folder()).disagreed,
              ElementsAre("calls: the results differ", HasSubstr("no kernel 'absent'")));
}

TEST(Silicon, RecordingIsWrittenAsItIsRead) {
  EXPECT_EQ(to_text(hopper_recording()),
            read_text(silicon::recording_file(recordings_folder(), 90), 1_MiB));
}

TEST(Silicon, DamagedRecordingIsRefusedWithItsLine) {
  const Scratch scratch;
  const auto error_in = [&](std::string_view text) {
    return error_of([&] { silicon::read_recording(scratch.write("results.txt", text)); });
  };
  EXPECT_THAT(error_in(".version 0\n"), HasSubstr("results.txt:1: expected '.version 2'"));
  EXPECT_THAT(error_in(".version 2\n.target sm_75\n"), HasSubstr(":2: unknown target"));
  EXPECT_THAT(error_in(".version 2\n\nabc MOV R16, R9\n"),
              HasSubstr(":3: 'abc MOV R16, R9' is not"));
  EXPECT_THAT(error_in(".version 2\n.target sm_90\n"), HasSubstr("no forms"));
}

}  // namespace
}  // namespace weft::test
