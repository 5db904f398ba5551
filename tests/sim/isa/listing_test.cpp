#include <random>

#include "sim/isa/cubin.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

Path committed_listings() { return data_directory() / "workloads" / "listings"; }

TEST(Listing, EveryCommittedKernelDecodesAndSurvivesARoundTrip) {
  unsigned kernels = 0;
  for (const auto& entry : std::filesystem::directory_iterator(committed_listings())) {
    const isa::Listing listing = isa::read_listing(entry.path());
    EXPECT_EQ(isa::parse_listing(isa::to_text(listing), "").kernels, listing.kernels);
    for (const isa::KernelListing& kernel : listing.kernels) {
      EXPECT_EQ(isa::Kernel(kernel).instructions().size(), kernel.instructions.size());
      ++kernels;
    }
  }
  EXPECT_GT(kernels, 20U);
}

TEST(Listing, ReadsControlBits) {
  EXPECT_EQ(assemble("21:4:5:Y:c EXIT").instructions[0].control,
            (isa::ControlBits{12, true, 0x21, 4, 5}));
}

TEST(Listing, ErrorsGiveTheLine) {
  const auto problem = [](const char* text) {
    return error_of([&] { isa::parse_listing(text, "f"); });
  };
  EXPECT_THAT(problem("hello"), HasSubstr("f:1: not a weftsim listing"));
  EXPECT_THAT(problem(".version 2"), HasSubstr("upgrade"));
  EXPECT_THAT(problem(".version 1\n.kernel k\n0010 00:-:-:-:1 EXIT"),
              HasSubstr("f:3: the address"));
  EXPECT_THAT(problem(".version 1\n.kernel k\n0000 00:-:6:-:1 EXIT"), HasSubstr("f:3:"));
}

TEST(Decoder, RefusesWhatItDoesNotKnow) {
  for (const std::string text :
       {"FROB R0, R1", "IADD3.SAT R0, R1, R2, R3", "IADD3 R0, R1, R2", "IADD3 R0, R1, R2, R3, R4",
        "IADD3 R0, |R1|, R2, R3", "IADD3 R0, ~R1, R2, R3", "MOV R32, R1", "UMOV UR4, R1",
        "MOV R0, c[0x0][0x7000]", "MOV R0, c[0x4][0x0]", "PRMT.F4E R0, R1, R2, R3",
        "LDG.E.128 R30, [R2.64]", "LDG.E R0, [R2]", "LDG.E.EF R0, [R2.64]", "S2R R0, SR_NOVEL",
        "BRA 0x1000", "BAR.ARV 0x0, 0x20", "SHF.L.R.U32 R0, R1, R2, R3",
        "HFMA2.MMA R0, R1, R2, 0, 0"}) {
    EXPECT_THAT(error_of([&] { isa::Kernel(assemble("NOP\n" + text + "\nEXIT")); }),
                HasSubstr("kernel test, instruction 0x0010 (" + text + ")"));
  }
  EXPECT_THAT(error_of([] { isa::Kernel(assemble("@P0 EXIT")); }), HasSubstr("past its end"));
}

TEST(Listing, DamageIsAnErrorAndNeverACrash) {
  const std::string whole = read_text(committed_listings() / "aes.sm_90.sass", 1_MiB);
  const std::string text = whole.substr(0, whole.find(".kernel aes_fused"));
  std::mt19937 random(4);
  unsigned refused = 0;
  for (int i = 0; i < 400; ++i) {
    std::string damaged = text;
    damaged[random() % damaged.size()] = " .,[]+-R0x9\n"[random() % 12];
    try {
      isa::Kernel(isa::parse_listing(damaged, "").kernels.front());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100U);
}

TEST(Cubin, RefusesOtherFiles) {
  const std::vector<std::byte> zeros(100);
  EXPECT_THAT(error_of([&] { isa::list_cubin(zeros, ""); }), HasSubstr("not a 64-bit ELF"));
  EXPECT_THAT(error_of([&] { isa::list_cubin(std::span{zeros}.first(9), ""); }),
              HasSubstr("cut short"));
}

}  // namespace
}  // namespace weft::test
