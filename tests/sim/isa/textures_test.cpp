// The operands of the texture unit's instructions, and copies of tiles, on both backends.
#include <numeric>
#include <random>

#include "sim/isa/executor/faults.h"
#include "sim/memory/host_bytes.h"
#include "tests/support/test_texture.h"

namespace weft::test {
namespace {

using ::testing::Each;

class Textures : public testing::TestWithParam<BackendKind> {
 protected:
  static Words counting(std::size_t count) {
    Words words(count);
    std::iota(words.begin(), words.end(), 100U);
    return words;
  }
  /// What the code leaves in R4 to R7, for one thread.
  Words results_of(const std::string& code) {
    return machine.run(code + "\nSTG.E.128 [R2.64], R4\nEXIT", 1, Words(4));
  }
  std::vector<std::string> findings() {
    std::vector<std::string> messages;
    for (const Finding& finding : machine.runtime().activity().findings) {
      messages.push_back(finding.kind + ": " + finding.message);
    }
    return messages;
  }

  static constexpr isa::TexelFormat kWords{isa::TexelFormat::Number::Unsigned, 32, 1};
  TestMachine machine{{"gpu.sms=1"}, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Backends, Textures,
                         testing::Values(BackendKind::Sim, BackendKind::Functional));

TEST_P(Textures, EveryArrangementOfArgumentsReadsTheSameTexel) {
  TestTexture image(machine, {5, 4, 3}, kWords, counting(60));
  image.texture.is_layered = true;
  const std::string object = image.in_register("UR4");
  const std::map<char, std::string> values{{'x', "0x40600000"}, {'y', "0x3f800000"}, {'l', "0x2"},
                                           {'X', "0x3"},        {'Y', "0x1"},        {'o', "0x1"},
                                           {'0', "RZ"}};
  // The letters are what R8 and the following hold.
  for (const auto& [registers, read] : std::initializer_list<std::pair<std::string, const char*>>{
           {"lxy0", "TEX.LL RZ, R4, R8, R11, UR4, 0x0"},
           {"lxy", "TEX.LZ RZ, R4, R8, UR4, 0x0"},
           {"y0lx", "TEX.SCR.LL RZ, R4, R10, R8, UR4, 0x0"},
           {"lxy0o0", "TEX.B.LL RZ, R4, R8, R12"},
           {"yolx", "TEX.SCR.B.LZ RZ, R4, R10, R8"},
           {"lXY", "TLD.LZ RZ, R4, R8, UR4, 0x0"},
           {"xyl00000", "TXD RZ, R4, R8, R12, UR4, 0x0"},
           {"oxyl0000", "TXD.B RZ, R4, R8, R12"}}) {
    std::string code = object;
    for (std::size_t i = 0; i < registers.size(); ++i) {
      code += fmt::format("MOV R{}, {}\n", 8 + i, values.at(registers[i]));
    }
    EXPECT_EQ(results_of(code + read + ", ARRAY_2D, 0x1")[0], 100U + 2 * 20 + 5 + 3) << read;
  }
  EXPECT_EQ(results_of(object + "TXQ R6, R4, RZ, TEX_HEADER_DIMENSION, UR4, 0x0, 0x7"),
            (Words{5, 4, 3, 0}));
  EXPECT_THAT(findings(), testing::IsEmpty());
}

TEST_P(Textures, TheChosenChannelsFillTwoPairsOfRegisters) {
  TestTexture image(machine, {2, 2, 1}, {isa::TexelFormat::Number::Unsigned, 32, 4}, counting(16));
  const std::string start = image.in_register("UR4") + "MOV R8, 0x3f800000\nMOV R9, R8\n";
  EXPECT_EQ(results_of(start + "TEX.LZ R4, R6, R8, UR4, 0x0, 2D"), (Words{114, 115, 112, 113}));
  EXPECT_EQ(results_of(start + "TEX.LZ R7, R4, R8, UR4, 0x0, 2D, 0xd"), (Words{112, 114, 0, 115}));
  EXPECT_EQ(results_of(start + "TLD4.G R6, R4, R8, UR4, 0x0, 2D"), (Words{109, 113, 105, 101}));
}

TEST_P(Textures, AnObjectThatIsMissingOrOfAnotherShapeReadsZeroWithAFinding) {
  TestTexture image(machine, {2, 2, 1}, kWords, counting(4));
  const std::string start = image.in_register("UR4") + "MOV R4, 0x7\nUMOV UR5, 0x63\n";
  EXPECT_THAT(results_of(start + "TEX.LZ R6, R4, R8, UR4, 0x0, 3D"), Each(0U));
  EXPECT_THAT(results_of(start + "SULD.D.BA.2D.STRONG.SM.TRAP R4, [R8], UR5, 0x0"), Each(0U));
  EXPECT_THAT(findings(), ElementsAre(HasSubstr("texture: an object of another shape"),
                                      HasSubstr("texture: an object that does not exist")));
}

TEST_P(Textures, ALaunchKeepsItsObjects) {
  TestTexture image(machine, {1, 1, 1}, kWords, {42});
  Driver& driver = machine.runtime();
  const KernelId kernel =
      machine.load(assemble(std::string(kPrologue) + image.in_register("UR4") +
                            "TLD.LZ RZ, R4, RZ, UR4, 0x0, 2D, 0x1\nSTG.E [R2.64], R4\nEXIT"));
  const StreamId stream = driver.create_stream({});
  const Address word = driver.allocate({}, 4_B);
  driver.launch(stream, kernel, {},
                std::array<ArgumentBytes, 1>{std::as_bytes(std::span{&word, 1})});
  driver.remove_texture({}, 1);
  std::uint32_t read = 0;
  driver.copy(stream, Address::of(&read), word, 4_B);
  driver.synchronize(stream);
  EXPECT_EQ(read, 42U);
}

TEST_P(Textures, AStoreBeyondASurfaceIsDroppedOrMovedOrAFault) {
  TestTexture image(machine, {2, 2, 1}, kWords, {1, 2, 3, 4});
  const std::string start = image.in_register("R10") + "MOV R8, 0x8\nMOV R9, -0x1\nMOV R4, 0x9\n";
  results_of(start + "SUST.D.BA.2D.STRONG.SM.IGN [R8], R4, R10");
  EXPECT_EQ(image.contents(), (Words{1, 2, 3, 4}));
  results_of(start + "SUST.D.BA.2D.STRONG.SM [R8], R4, R10");
  EXPECT_EQ(image.contents(), (Words{1, 9, 3, 4}));
  EXPECT_THAT([&] { results_of(start + "SUST.D.BA.2D.STRONG.SM.TRAP [R8], R4, R10"); },
              testing::ThrowsMessage<KernelFault>(
                  HasSubstr("(8, -1, 0) of a surface of 8 bytes by 2 by 1")));
}

TEST_P(Textures, AnyRectangleCopiesIntoTilesAndLeavesTheRest) {
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  for (int turn = 0; turn < 12; ++turn) {
    const std::uint32_t width = 4 * (1 + below(40));
    const std::uint32_t height = 1 + below(50);
    Words expected = counting(width * height / 4);
    TestTexture image(machine, {width, height, 1}, {isa::TexelFormat::Number::Unsigned, 8, 1},
                      expected);
    const std::uint32_t left = below(width);
    const std::uint32_t top = below(height);
    const Bytes run{1 + below(width - left)};
    const std::uint32_t rows = 1 + below(height - top);
    Words fresh(expected.size());
    std::ranges::generate(fresh, [&] { return below(~0U); });
    const Strided from{Address::of(fresh.data()), run, Bytes{width}};
    const isa::Image& tiled = image.texture.levels[0];
    const StreamId stream = machine.runtime().create_stream({});
    machine.runtime().copy(stream,
                           Strided::in_tiles(tiled.at(Bytes{left}, top, 0), run, tiled.pitch), from,
                           run * rows);
    machine.runtime().synchronize(stream);
    copy_on_host({Address::of(expected.data()) + Bytes{top * width + left}, run, Bytes{width}},
                 from, run * rows);
    EXPECT_EQ(image.contents(), expected) << width << " by " << height;
  }
}

TEST(TextureForms, WhatIsNotSimulatedIsRefusedByName) {
  for (const auto& [line, reason] :
       {std::pair{"TEX.SCR.NDV R6, R4, R4, R6, 0x0, 0x58, 3D", "tex3DGrad"},
        {"TEX.LZ.AOFFI R6, R4, R4, UR4, 0x0, 2D", ".AOFFI"},
        {"TXD R6, R4, R4, R8, UR4, 0x0, CUBE", "shape"},
        {"TEX.LZ R6, R4, R4, 2D", ".B"},
        {"TEX.LZ R6, R4, R254, UR4, 0x0, 3D", "registers"},
        {"SUST.P.2D.STRONG.SM [R4], R6, UR4, 0x0", ".D"}}) {
    const isa::KernelListing listing = assemble(std::string(line) + "\nEXIT");
    EXPECT_THAT([&] { isa::Kernel{listing}; },
                testing::ThrowsMessage<InputError>(HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace weft::test
