#include "sim/isa/semantics/arithmetic.h"

#include <hwy/targets.h>

#include <random>

#include "sim/core/digest.h"
#include "sim/isa/semantics/registers.h"
#include "sim/isa/semantics/special_functions.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

using namespace isa;

struct Computed {
  std::uint32_t r4;
  std::uint32_t r5;
  unsigned predicates;  ///< P0 and P1, as bits 0 and 1.

  friend bool operator==(const Computed&, const Computed&) = default;
};

/// Runs one instruction's scalar form with the inputs in R0 to R3.
Computed compute(const std::string& text, std::array<std::uint32_t, 4> inputs) {
  const Kernel kernel(assemble(text + "\nEXIT"));
  std::vector<Lanes> rows(kernel.rows());
  std::vector<Lanes> literals(kernel.literals().size());
  for (std::size_t i = 0; i < literals.size(); ++i) {
    literals[i].fill(kernel.literals()[i].value);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    rows[kFirstRegisterRow + i].fill(inputs[i]);
  }
  Registers registers(rows, literals);
  const Instruction& instruction = kernel.instructions().front();
  scalar_form(instruction.operation)(registers, instruction, 1);
  return {rows[kFirstRegisterRow + 4][0], rows[kFirstRegisterRow + 5][0],
          registers[Predicate{0}] | registers[Predicate{1}] << 1};
}

constexpr std::uint32_t kOnes = 0xffff'ffff;

TEST(Arithmetic, KnownAnswers) {
  struct Row {
    const char* text;
    std::array<std::uint32_t, 4> inputs;
    Computed expected;
  };
  for (const Row& row : std::vector<Row>{
           {"IADD3 R4, P0, R0, R1, RZ", {kOnes, 2}, {1, 0, 1}},
           {"IADD3 R4, P0, R0, -R1, RZ", {5, 0}, {5, 0, 1}},  // Negating zero carries.
           {"IADD3.X R4, P0, R0, ~R1, RZ, !PT, !PT", {5, 5}, {kOnes, 0, 0}},
           {"IADD3.X R4, R0, R1, R2, PT, PT", {1, 2, 3}, {8, 0, 0}},
           {"IMAD R4, R0, -0x2, R1", {3, 10}, {4, 0, 0}},
           {"IMAD.WIDE R4, R0, R1, RZ", {kOnes, 2}, {kOnes - 1, kOnes, 0}},
           {"IMAD.WIDE.U32 R4, P0, R0, R1, R2", {kOnes, kOnes, kOnes, 1}, {0, 0, 1}},
           {"IMAD.HI.U32 R4, R0, R1, R2", {1, 1, kOnes, 7}, {8, 0, 0}},  // The addend has 64 bits.
           {"LOP3.LUT P0, R4, R0, R1, R2, 0xca, !PT", {0xf0, 0xcc, 0xaa}, {0xca, 0, 1}},
           {"SHF.L.W.U32.HI R4, R0, 0x28, R0", {0x1234'5678}, {0x3456'7812, 0, 0}},
           {"SHF.R.S32.HI R4, RZ, R1, R0", {0x8000'0000, 99}, {kOnes, 0, 0}},
           {"SHF.R.U64 R4, R0, 0x24, R1", {0, 0xab0}, {0xab, 0, 0}},
           {"LEA R4, P0, R0, R1, 0x4", {0x1fff'ffff, 0x20}, {0x10, 0, 1}},
           {"LEA.HI.X.SX32 R4, R0, R1, 0x1, PT", {kOnes, 10}, {10, 0, 0}},
           {"PRMT R4, R0, 0xb740, R1", {0x8000'0011, 0x7700'0044}, {0xff77'4411, 0, 0}},
           {"ISETP.LT.AND P0, P1, R0, R1, PT", {kOnes, 0}, {0, 0, 1}},
           {"ISETP.LT.U32.AND P0, P1, R0, R1, PT", {kOnes, 0}, {0, 0, 2}},
           {"ISETP.GT.AND.EX P0, PT, R0, R1, PT, PT", {3, 3}, {0, 0, 1}},
           {"SEL R4, R0, R1, !PT", {1, 2}, {2, 0, 0}},
           {"FFMA R4, R0, R1, -R2", {0x3f80'0001, 0x3f7f'fffe, 0x3f80'0000}, {0xa880'0000, 0, 0}},
           {"FADD.RP R4, |R0|, 1.175494350822287508e-38", {0xbf80'0000}, {0x3f80'0001, 0, 0}},
           {"FSEL R4, R0, 0xfff80001, !PT", {}, {0xfff8'0001, 0, 0}},  // A NaN keeps its bits.
           {"DMUL R4, R0, -0.5", {1, 0x4000'0000}, {1, 0xbff0'0000, 0}},
           {"F2I.U8.TRUNC.NTZ R4, R0", {0x4400'0000}, {0xff, 0, 0}},
           {"HFMA2.MMA R4, -RZ, RZ, -2, 5.9604644775390625e-08", {}, {0xc000'0001, 0, 0}},
       }) {
    EXPECT_EQ(compute(row.text, row.inputs), row.expected) << row.text;
  }
}

bool is_float_arithmetic(Operation operation) {
  return operation == Operation::FloatAdd || operation == Operation::FloatMultiply ||
         operation == Operation::FloatMultiplyAdd;
}

void make_float(Instruction& instruction, std::mt19937& random) {
  const bool is_double = is_float_arithmetic(instruction.operation) && random() % 2 == 0;
  instruction.format = instruction.source_format = is_double ? Format::F64 : Format::F32;
  instruction.modifiers.flushes =
      !is_double && instruction.operation != Operation::FloatSelect && random() % 2 == 0;
  instruction.result_high = is_double ? static_cast<Row>(instruction.result + 1) : kDiscardRow;
  for (Operand& source : instruction.sources) {
    source.sign = static_cast<Operand::Sign>(random() & Operand::kNegatedAbsolute);
  }
}

constexpr Row kLiteralRows = 4;

/// Takes away some of what the shortcuts among the vector forms do not have.
void make_common(Instruction& instruction, std::mt19937& random) {
  const auto mostly = [&] { return random() % 4 != 0; };
  for (Operand& source : instruction.sources) {
    source.sign = random() % 32 != 0 ? Operand::kPlain : source.sign;
  }
  if (mostly()) {
    instruction.sources[1].table = Operand::kLiterals;
    instruction.sources[1].row = static_cast<Row>(random() % kLiteralRows);
  }
  for (std::uint8_t& result : instruction.predicate_results) {
    result = mostly() ? kDiscardPredicate : result;
  }
  instruction.predicates[0] = random() % 2 == 0 ? kFalse : instruction.predicates[0];
  if (instruction.operation == Operation::Logic) {
    instruction.truth_table =
        std::array<std::uint8_t, 5>{0x3c, 0x78, 0x96, 0xc0, 0xfc}[random() % 5];
  } else if (instruction.operation == Operation::AddWithCarries && mostly()) {
    instruction.sources[1].sign = static_cast<Operand::Sign>(random() % 3);
    instruction.sources[2] = {};
    instruction.predicates[1] = mostly() ? kFalse : instruction.predicates[1];
  } else if (instruction.operation == Operation::Move) {
    instruction.result_high = kDiscardRow;
  }
}

/// Any operands, signs and modifiers that the decoder could give the operation.
Instruction random_instruction(Operation operation, std::mt19937& random) {
  const auto coin = [&] { return random() % 2 == 0; };
  const auto row = [&] { return static_cast<Row>(kFirstRegisterRow + random() % 6); };
  const auto predicate = [&] { return static_cast<std::uint8_t>(random() % 3); };
  const bool has_carries = operation != Operation::Add;
  const bool is_pair = operation == Operation::MultiplyWide || operation == Operation::Move;
  Instruction instruction;
  instruction.operation = operation;
  instruction.modifiers = {coin(), coin(), coin(), coin(), coin(), coin()};
  instruction.modifiers.is_signed &= operation != Operation::ShiftAdd || instruction.modifiers.high;
  instruction.result = row();
  instruction.result_high = is_pair ? static_cast<Row>(instruction.result + 1) : kDiscardRow;
  instruction.truth_table = static_cast<std::uint8_t>(random() % 256);
  instruction.shift_distance = static_cast<std::uint8_t>(random() % 32);
  instruction.orderings = static_cast<Orderings>(random() % 16);
  instruction.combine = static_cast<Combine>(random() % 3);
  for (Operand& source : instruction.sources) {
    source = {row(), Operand::kRegisters, static_cast<Operand::Sign>(random() % 3)};
  }
  instruction.sources[3].sign = static_cast<Operand::Sign>(random() % 2);
  for (Predicate& input : instruction.predicates) {
    input = has_carries ? Predicate{predicate(), coin()} : kFalse;
  }
  const std::map<Operation, unsigned> results{
      {Operation::AddWithCarries, 2}, {Operation::Compare, 2}, {Operation::FloatCompare, 2},
      {Operation::MultiplyWide, 1},   {Operation::Logic, 1},   {Operation::ShiftAdd, 1}};
  for (unsigned i = 0; results.contains(operation) && i < results.at(operation); ++i) {
    instruction.predicate_results[i] = predicate();
  }
  if (coin()) {
    make_common(instruction, random);
  }
  if (operation == Operation::Extreme) {
    instruction.format = coin() ? Format::S32 : Format::U32;
  }
  if (float_arithmetic_form(operation) != nullptr) {
    make_float(instruction, random);
  }
  const bool compares = operation == Operation::Compare || operation == Operation::FloatCompare;
  instruction.result = compares ? kDiscardRow : instruction.result;
  return instruction;
}

std::vector<Lanes> random_rows(std::mt19937& random) {
  constexpr std::array<std::uint32_t, 14> kEdges{
      0,           1,           31,    32,          33,          63,          64,
      0x7fff'ffff, 0x8000'0000, kOnes, 0x0080'0000, 0x3f7f'ffff, 0x7f80'0000, 0x7ff0'0000};
  std::vector<Lanes> rows(kFirstRegisterRow + 7);
  for (Lanes& lanes : rows) {
    for (std::uint32_t& value : lanes) {
      value = random() % 2 == 0 ? kEdges[random() % kEdges.size()]
                                : static_cast<std::uint32_t>(random());
    }
  }
  return rows;
}

/// Halves near one, and singles that lie between halves or between integers, often exactly.
std::vector<Lanes> moderate_rows(std::mt19937& random) {
  std::vector<Lanes> rows = random_rows(random);
  for (Lanes& lanes : rows) {
    for (std::uint32_t& value : lanes) {
      const auto bits = static_cast<std::uint32_t>(random() & kOnes << random() % 20);
      value = (bits & 0x8fff'8fff) + (random() % 2 == 0 ? 0x3000'3000 : 0x4000'3800);
    }
  }
  return rows;
}

void expect_same_as_scalar(const Instruction& instruction, std::mt19937& random,
                           decltype(&random_rows) make_rows = random_rows) {
  const Operation operation = instruction.operation;
  const LaneMask lanes = random() % 2 == 0 ? kAllLanes : static_cast<LaneMask>(random());
  const std::array predicates{random(), random(), random()};
  std::vector<Lanes> literals = random_rows(random);
  for (Lanes& literal : literals) {
    literal.fill(random() % 2 == 0 ? literal[0] : literal[0] % 70);
  }
  literals.front() = {};  // RZ.
  const auto state_after = [&, start = make_rows(random)](Compute form) {
    std::vector<Lanes> rows = start;
    Registers registers(rows, literals);
    for (std::uint8_t i = 0; i < 3; ++i) {
      registers.set_predicate(i, static_cast<LaneMask>(predicates[i]), kAllLanes);
    }
    form(registers, instruction, lanes);
    rows[kDiscardRow] = {
        {registers[Predicate{0}], registers[Predicate{1}], registers[Predicate{2}]}};
    return rows;
  };
  ASSERT_TRUE(state_after(vector_form(instruction)) == state_after(scalar_form(operation)))
      << "operation " << static_cast<int>(operation);
}

TEST(Arithmetic, EveryVectorTargetRoundsAndConvertsAsTheScalarFormDoes) {
  std::mt19937 random(4);
  const KernelListing listing = assemble(
      "FADD.RM R1, R1, -R2\nFMUL.FTZ.RP R4, R1, R2\nFADD.SAT R4, R1, R2\nDADD.RZ R4, R0, R2\n"
      "FMNMX R4, R1, |R2|, P0\nFMNMX.FTZ.NAN R4, R1, R2, P1\nDSETP.GEU.OR P0, P1, R0, -R2, P2\n"
      "HADD2 R1, R1.H1_H1, -R2\nHMUL2 R4, |R1|, R2\nHFMA2 R4, R1, R2.H0_NH1, R3\n"
      "HFMA2.BF16_V2 R1, R1, R2, -R3\n"
      "HADD2.F32 R4, -RZ, R1.H1_H1\nF2FP.F16.F32.PACK_AB R1, R1, R2\nF2F.BF16.F32 R4, -R1\n"
      "I2F R4, R1\nI2F.U32.RP R4, R1\nI2F.S8.RM R4, R1.B2\nI2F.U16 R4, R1.H1\n"
      "F2I.FTZ.U32.TRUNC.NTZ R4, R1\nF2I.FLOOR R4, R1\nF2I.S16.NTZ R4, R1\nF2I.U8.CEIL R4, -R1\n"
      "FRND R4, R1\nFRND.FTZ.CEIL R4, R1\nEXIT");
  const Kernel kernel(listing);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t index = 0; target != HWY_SCALAR && index + 1 < listing.instructions.size();
         ++index) {
      SCOPED_TRACE(listing.instructions[index].text + " on " + hwy::TargetName(target));
      const Instruction& instruction = kernel.instructions()[index];
      EXPECT_NE(vector_form(instruction), nullptr);
      for (int i = 0; i < 40 && !HasFailure(); ++i) {
        expect_same_as_scalar(instruction, random, i % 2 == 0 ? random_rows : moderate_rows);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// All forms are also set against a card's results, but there no source is the result too.
TEST(Arithmetic, TheRarerVectorFormsAgreeWithTheScalarOnes) {
  std::mt19937 random(5);
  const KernelListing listing = assemble(
      "HMNMX2 R1, R1, R2, P0\nHMNMX2.BF16_V2.NAN R4, R1, R2, P0\nHFMA2.FTZ.RELU R1, R1, R2, "
      "R3\nHADD2.SAT R1, R1, R2\n"
      "HSETP2.GEU.OR P0, P1, R1, -R2, P0\nFSET.BF.LT.AND R1, R1, R2, P0\nFMUL.D2 R1, R1, "
      "R2\nDSETP.MAX.AND P0, P1, R0, R2, PT\n"
      "F2F.F32.F64 R0, R0\nF2F.F64.F32 R0, R1\nF2F.F16.F64.RP R0, R0\nF2F.F16.F32.RZ R1, "
      "R1\nFRND.F64.CEIL R0, R0\n"
      "I2F.U64.RP R0, R0\nI2F.F16 R1, R1\nI2F.F64.S64.RM R0, R0\nF2I.U64.TRUNC R0, "
      "R1\nF2I.F64.TRUNC R2, R2\n"
      "MUFU.RCP R1, R1\nMUFU.RSQ R1, R1\nMUFU.SQRT R1, -R1\nMUFU.EX2 R1, R1\nMUFU.LG2 R1, "
      "R1\nMUFU.SIN R1, R1\nMUFU.COS R1, R1\n"
      "MUFU.TANH R1, R1\nMUFU.RCP64H R1, R1\nMUFU.RSQ64H R1, R1\nMUFU.EX2.F16 R1, "
      "R1\nMUFU.TANH.F16 R1, R1\n"
      "SHFL.IDX P0, R1, R1, R2, R3\nSHFL.UP P0, R1, R1, R2, R3\nSHFL.DOWN P0, R1, R1, 0x3, "
      "0x1f\nSHFL.BFLY PT, R2, R1, R2, 0x101f\n"
      "MATCH.ANY R1, R1\nMATCH.ALL.U64 P0, R1, R0\nFLO R1, R1\nBREV R1, R1\nSGXT R1, R1, R2\nBMSK "
      "R1, R1, R2\nEXIT");
  const Kernel kernel(listing);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t index = 0; target <= HWY_AVX2 && index + 1 < listing.instructions.size();
         ++index) {
      SCOPED_TRACE(listing.instructions[index].text + " on " + hwy::TargetName(target));
      ASSERT_NE(vector_form(kernel.instructions()[index]), nullptr);
      for (int i = 0; i < 200 && !HasFailure(); ++i) {
        expect_same_as_scalar(kernel.instructions()[index], random,
                              i % 2 == 0 ? random_rows : moderate_rows);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Measured on an H200: how the SHA-256 of the results for all 65,536 sources begins.
TEST(Arithmetic, SpecialFunctionsOfEveryHalfAreTheCards) {
  using enum SpecialFunction;
  for (const auto& [function, format, digest] :
       {std::tuple{PowerOfTwo, Format::F16, "0b1bab5ab5e9f0b6"},
        {PowerOfTwo, Format::Bf16, "b70d00fc43d804d6"},
        {Tanh, Format::F16, "52bd79238ac307ca"},
        {Tanh, Format::Bf16, "d7cc5224b1ee4e49"}}) {
    std::vector<std::uint16_t> results(65536);
    for (std::uint32_t source = 0; source < results.size(); ++source) {
      results[source] = static_cast<std::uint16_t>(approximate_half(function, format, source));
    }
    EXPECT_THAT(digest_of(std::as_bytes(std::span{results})), testing::StartsWith(digest));
  }
}

TEST(Arithmetic, EveryVectorTargetAgreesWithTheScalarForm) {
  std::mt19937 random(3);
  unsigned forms_checked = 0;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (unsigned index = 0; index < count_enumerators<Operation>(); ++index) {
      const auto operation = static_cast<Operation>(index);
      for (int i = 0; i < 600 && !HasFailure(); ++i) {
        const Instruction instruction = random_instruction(operation, random);
        if (common_vector_form(instruction) == nullptr) {
          break;
        }
        expect_same_as_scalar(instruction, random);
        forms_checked += i == 0 ? 1 : 0;
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GE(forms_checked, 16U);
}

}  // namespace
}  // namespace weft::test
