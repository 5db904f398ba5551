// What a kernel gets from its driver: printf, assert, and its module's variables.
#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/isa/executor/device_printf.h"
#include "sim/isa/executor/live_block.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

/// Each argument has eight bytes, or shares them with its neighbour.
isa::Printed printed(std::string_view format, const std::vector<std::uint64_t>& arguments) {
  const auto argument = [&](unsigned offset, unsigned bytes) {
    const std::uint64_t rest = arguments.at(offset / 8) >> offset % 8 * 8;
    return bytes == 8 ? rest : rest & 0xffff'ffff;
  };
  return isa::print_formatted(
      format, {argument, [](std::uint64_t address) { return fmt::format("at{}", address); }});
}

TEST(DevicePrintf, AlignsEachArgumentToItsSize) {
  const isa::Printed result =
      printed("%5d|%-6.2f|%c%hd|%llx|%*u", {0xffff'fffd, std::bit_cast<std::uint64_t>(2.5),
                                            70'000ULL << 32 | 'c', 1ULL << 40, 7ULL << 32 | 3});
  EXPECT_EQ(result.text, "   -3|2.50  |c4464|10000000000|  7");
  EXPECT_EQ(result.arguments, 7U);
}

TEST(DevicePrintf, PrintsStringsAndPointers) {
  EXPECT_EQ(printed("%s %.3s %s %p", {5, 678, 0, 16}).text, "at5 at6 (null) 0x10");
}

TEST(DevicePrintf, LeavesWhatIsNoConversion) {
  EXPECT_EQ(printed("100%% %n %1$d %", {}).text, "100% %n %1$d %");
}

struct ServedMachine {
  explicit ServedMachine(BackendKind backend, unsigned host_threads = 1)
      : machine(make_machine(backend, test_system({"gpu.sms=12"}).system(),
                             {.workers = std::make_shared<WorkerPool>(host_threads)})) {}

  /// Runs code in a module whose bank 4 has the address of `strings`, vprintf, __assertfail and
  /// an unknown function. The module starts with the test kernel's four constants.
  void run(const std::string& code, unsigned threads, std::string_view strings = "",
           unsigned blocks = 1) {
    isa::KernelListing kernel = assemble(code);
    const std::array<std::uint64_t, 4> addresses{16, isa::kBuiltinWindow + 1,
                                                 isa::kBuiltinWindow + 2, isa::kBuiltinWindow};
    const auto bank = std::as_bytes(std::span{addresses});
    kernel.constant_banks[isa::kAddressBank].assign(bank.begin(), bank.end());
    isa::ModuleData data{64,
                         kernel.constant_banks.at(isa::kVariableBank),
                         {},
                         {{"second", isa::Variable::Kind::Constant, 4, 4}}};
    std::ranges::copy(std::as_bytes(std::span{strings}), std::back_inserter(data.initial));
    folder.write("module.sm_89.sass", isa::to_text({"none", {kernel}, data}));
    driver.print_to([&](std::string_view text) { output += text; });
    loaded = driver.load_kernel({}, "module", kernel.name);
    driver.launch_with(stream, loaded, {{blocks}, {threads}}, Address{});
    driver.synchronize(stream);
  }

  static std::string call_of(unsigned function) {
    return fmt::format("LDC.64 R4, c[0x4][RZ]\nLDC.64 R14, c[0x4][{:#x}]\nCALL.ABS.NOINC R14\nEXIT",
                       8 * function);
  }

  /// Prints R0.
  const std::string printing =
      "STL [RZ], R0\nMOV R6, c[0x0][0x20]\nMOV R7, c[0x0][0x24]\n" + call_of(1);
  Scratch folder;
  CodeLibrary library{folder.path()};
  std::unique_ptr<Machine> machine;
  Driver driver{*machine, library};
  StreamId stream = driver.create_stream({});
  KernelId loaded{};
  std::string output;
};

class DriverServices : public testing::TestWithParam<BackendKind>, protected ServedMachine {
 protected:
  DriverServices() : ServedMachine(GetParam()) {}
};

INSTANTIATE_TEST_SUITE_P(Backends, DriverServices,
                         testing::Values(BackendKind::Sim, BackendKind::Functional),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(DriverServices, EachThreadPrintsItsOwnArguments) {
  run("S2R R0, SR_TID.X\n" + printing, 3, "<%d>");
  EXPECT_EQ(output, "<0><1><2>");
}

TEST(DevicePrintf, BlocksPrintInOneOrderOnAnyNumberOfThreads) {
  const auto output_of = [](BackendKind backend, unsigned threads) {
    ServedMachine served(backend, threads);
    served.run("S2R R0, SR_CTAID.X\n" + served.printing, 64, "%d ", 300);
    return served.output;
  };
  for (const BackendKind backend : {BackendKind::Sim, BackendKind::Functional}) {
    const std::string output = output_of(backend, 1);
    EXPECT_EQ(words(output).size(), 64U * 300);
    EXPECT_TRUE(output == output_of(backend, 3));
  }
}

TEST_P(DriverServices, AKernelSeesTheConstantsThatItsStreamHasCopiedBeforeIt) {
  run("MOV R0, c[0x3][0x4]\n" + printing, 1, "%d ");
  const Allocation second = driver.variable({}, "module", "second");
  const std::span<std::byte> value = driver.allocate_pinned(second.size);
  value[0] = std::byte{77};
  driver.launch_with(stream, loaded, {}, Address{});
  driver.copy(stream, second.start, Address::of(value.data()), second.size);
  driver.launch_with(stream, loaded, {}, Address{});
  driver.synchronize(stream);
  EXPECT_EQ(output, "20 20 77 ");
  EXPECT_THAT(error_of([&] { driver.variable({}, "module", "third"); }), HasSubstr("no variable"));
}

TEST_P(DriverServices, AFailedAssertionNamesEachThread) {
  const std::string arguments = R"(
    LDC.64 R6, c[0x4][RZ]
    LDC.64 R10, c[0x4][RZ]
    IADD3 R6, R6, 0x2, RZ
    IADD3 R10, R10, 0x7, RZ
    MOV R8, 0xc
  )";
  using namespace std::string_view_literals;
  EXPECT_THAT(error_of<isa::ThreadFault>([&] { run(arguments + call_of(2), 2, "x\0a.cu\0f()"sv); }),
              HasSubstr("\na.cu:12: f(): block: [0,0,0], thread: [1,0,0] Assertion `x` failed."));
}

TEST_P(DriverServices, AStringEndsWithItsAllocation) {
  run(printing, 1, std::string(48, 'x'));
  EXPECT_THAT(driver.activity().findings.at(0).message, HasSubstr("stray read"));
}

TEST_P(DriverServices, OtherFunctionsAreNamedAndRefused) {
  EXPECT_THAT(error_of<KernelFault>([&] { run(call_of(3), 1); }),
              HasSubstr("it calls a function of another module, which is not supported"));
}

}  // namespace
}  // namespace weft::test
