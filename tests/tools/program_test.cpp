// The parts of `weftsim exec` that need no CUDA toolkit.
#include <dlfcn.h>

#include <random>

#include "sim/core/kernel_names.h"
#include "sim/isa/listing/elf_file.h"
#include "tests/support/test_machine.h"
#include "tools/cuda/launcher/driver_calls.h"
#include "tools/cuda/launcher/exchange.h"
#include "tools/cuda/launcher/fat_binary.h"
#include "tools/cuda/launcher/toolkit.h"

namespace weft::test {
namespace {

using cuda::launcher::FatBinary;

/// Each target is an architecture, which is negative for PTX. 901 stands for 90a.
std::vector<std::byte> fat_binary_of(std::initializer_list<int> targets) {
  constexpr std::uint32_t kEntryWords = 18;
  std::vector<std::uint32_t> words{0xba55ed50, 0x0010'0001,
                                   static_cast<std::uint32_t>(targets.size()) * kEntryWords * 4, 0};
  for (const int target : targets) {
    const std::size_t start = words.size();
    const bool is_specific = std::abs(target) == 901;
    words.insert(words.end(), {target < 0 ? 1U : 2U, 64, 8, 0, 0, 0, 0,
                               static_cast<std::uint32_t>(is_specific ? 90 : std::abs(target)), 0,
                               0, is_specific ? 1U << 20 : 0U});
    words.resize(start + kEntryWords);
  }
  const auto bytes = std::as_bytes(std::span{words});
  return {bytes.begin(), bytes.end()};
}

int chosen_for(unsigned architecture, std::initializer_list<int> targets) {
  const auto bytes = fat_binary_of(targets);
  const auto entry = FatBinary(bytes).entry_for(architecture);
  return entry ? static_cast<int>(entry->architecture) * (entry->is_ptx ? -1 : 1) : 0;
}

TEST(FatBinary, TheNewestMachineCodeOfTheSameFamilyBeatsPtx) {
  EXPECT_EQ(chosen_for(89, {75, 80, 86, 90, -89}), 86);
  EXPECT_EQ(chosen_for(90, {80, 89, -75, -80, -100}), -80);
  EXPECT_EQ(chosen_for(86, {75, 89, -90}), 0);
}

// For sm_90, these are what an H200's driver chose.
TEST(FatBinary, CodeForOneArchitectureAloneWinsOnlyAmongItsEquals) {
  const auto target_for = [](unsigned architecture, std::initializer_list<int> targets,
                             bool only_ptx = false) {
    const auto bytes = fat_binary_of(targets);
    const auto entry = FatBinary(bytes).entry_for(architecture, only_ptx);
    return entry ? entry->target() : "none";
  };
  EXPECT_EQ(target_for(90, {90, 901}), "sm_90a");
  EXPECT_EQ(target_for(90, {901, 90}), "sm_90a");
  EXPECT_EQ(target_for(90, {-901, 90}), "sm_90");
  EXPECT_EQ(target_for(90, {-90, -901}), "compute_90a");
  EXPECT_EQ(target_for(90, {901, -90}, true), "compute_90");
  EXPECT_EQ(target_for(100, {-901, -80}), "compute_80");
}

TEST(FatBinary, AnEntryCanBeTakenOutAlone) {
  const auto bytes = fat_binary_of({80, 90, -90});
  const FatBinary binary(bytes);
  const FatBinary::Entry entry = binary.entry_for(90).value_or(FatBinary::Entry{});
  EXPECT_EQ(binary.reduced_to(entry), fat_binary_of({90}));
  EXPECT_THAT(binary.mismatch_with(75), HasSubstr("only sm_80, sm_90, compute_90"));
}

TEST(FatBinary, DamageIsAnErrorOrHarmless) {
  std::mt19937 random(1);
  unsigned refused = 0;
  for (int round = 0; round < 2000; ++round) {
    auto bytes = fat_binary_of({80, -90});
    bytes[random() % bytes.size()] = static_cast<std::byte>(random());
    try {
      for (const FatBinary& binary : FatBinary::all_in(bytes)) {
        const auto entry = binary.entry_for(90).value_or(FatBinary::Entry{});
        EXPECT_LE(entry.bytes.size(), bytes.size());
      }
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100U);
}

TEST(KernelNames, AreAsInTheSource) {
  EXPECT_EQ(with_plain_names("kernel _Z3addPiS_i, at a.cu:3"), "kernel add, at a.cu:3");
  EXPECT_EQ(with_plain_names("_Z6reduceIfLj256EEvPFvT_E"), "reduce<float, 256u>");
  EXPECT_EQ(with_plain_names("plain _Z a_Z3addv"), "plain _Z a_Z3addv");
}

TEST(Exchange, AReportArrivesWhole) {
  const Scratch folder;
  cuda::launcher::Report sent{
      .activity = {}, .status = ExitStatus::LimitReached, .is_repeatable = false};
  sent.activity.duration = 5_us;
  sent.activity.kernels = {{"one", GpuId{1}, 2, {}, 3, Interval{1_us, 2_us}},
                           {"two", {}, 0, {}, {}}};
  sent.activity.code = {{"one", {{"EXIT", "a.cu:1", 4, 0, {{"barrier", 6}}}}}};
  sent.activity.counters = {{"gpu0.x", 7}};
  cuda::launcher::write_report(folder.path(), sent);
  const cuda::launcher::Report got = cuda::launcher::read_reports(folder.path()).at(0);
  Result before;
  Result after;
  before.activity = sent.activity;
  after.activity = got.activity;
  EXPECT_EQ(result_json(after), result_json(before));
  EXPECT_EQ(got.activity.code.at(0).instructions.at(0).stalls.at("barrier"), 6U);
  EXPECT_EQ(got.status, ExitStatus::LimitReached);
  EXPECT_FALSE(got.is_repeatable);
}

TEST(Toolkit, AMissingToolComesWithAHint) {
  EXPECT_THAT(error_of([] { cuda::launcher::find_tool("absent"); }),
              AllOf(HasSubstr("absent is needed"), HasSubstr("CUDA_HOME")));
}

TEST(StandIn, HasEveryCallOfItsTable) {
  std::vector<void*> libraries;
  for (const char* name : {"libcudart.so.12", "libcudart.so.13"}) {
    const Path file = program_directory() / "lib" / "cudart" / name;
    libraries.push_back(::dlopen(file.c_str(), RTLD_NOW));
    ASSERT_NE(libraries.back(), nullptr) << ::dlerror();
  }
#define WEFT_CALL(name) #name,
#define WEFT_HINT(name) #name,
#define WEFT_REFUSED(name) #name,
  const std::vector<const char*> calls{
#include "tools/cuda/launcher/calls.def"
  };
  for (const char* call : calls) {
    EXPECT_TRUE(::dlsym(libraries[0], call) != nullptr || ::dlsym(libraries[1], call) != nullptr)
        << call;
  }
  EXPECT_TRUE(weftsim({"describe", "calls"}).out ==
              read_text(WEFT_SOURCE_DIR "/docs/reference/cuda-calls.md", 1_MiB))
      << "run: build/weftsim describe calls > docs/reference/cuda-calls.md";
}

TEST(StandIn, HasEveryCallOfTheDriverAndOfNvml) {
  using namespace cuda::launcher;
  for (const auto& [name, calls] :
       {std::pair{kDriverStandIn, driver_calls()}, std::pair{kNvmlStandIn, nvml_calls()}}) {
    // Once it was loaded, its soname would hide a real driver from later tests.
    const auto image = read_bytes(program_directory() / "lib" / "cudart" / name);
    const auto bytes = isa::ElfFile(image).section(".dynstr").bytes;
    const std::string_view symbols{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    for (const ListedCall& call : calls) {
      EXPECT_NE(symbols.find(std::string{call.symbol} + '\0'), std::string::npos) << call.symbol;
    }
  }
}

TEST(ExecCommand, RefusesWhatItCannotRun) {
  const Scratch folder;
  const std::string text = folder.write("notes.txt", "text");
  const std::string damaged = folder.write("damaged", "\177ELF\2 and no more");
  std::filesystem::permissions(damaged, std::filesystem::perms::owner_all);
  const std::vector<std::pair<Strings, std::string>> cases{
      {{"--", "true"}, "needs --system"},
      {{"--system", "h100"}, "needs -- PROGRAM"},
      {{"--system", "h100", "true"}, "the program follows --"},
      {{"--system", "h100", "--backend", "cuda", "--", "true"}, "weftsim measure"},
      {{"--system", "h100", "--max-time", "soon", "--", "true"}, "--max-time"},
      {{"--system", "h100", "--", "./absent"}, "there is no such program"},
      {{"--system", "h100", "--", text}, "not an executable file"},
      {{"--system", "h100", "--", damaged}, "byte 0"}};
  for (auto [arguments, message] : cases) {
    arguments.insert(arguments.begin(), "exec");
    const Outcome outcome = weftsim(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace weft::test
