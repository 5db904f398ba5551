// The files under configs/circuits come from circom 2.2.3 and snarkjs 0.7.6; see
// docs/reference/zk.md.
#include <cstring>
#include <random>

#include "tests/workloads/runs.h"
#include "workloads/r1cs/evaluation.h"

namespace weft::test {
namespace {

// Offsets in the witness, and in the circuit, whose first section has the constraints.
constexpr std::size_t kWitnessPrime = 28;
constexpr std::size_t kWitnessCount = 60;
constexpr std::size_t kWitnessValues = 76;
constexpr std::size_t kFirstRow = 24;

std::string with_word(std::string bytes, std::size_t offset, std::uint32_t word) {
  std::memcpy(&bytes.at(offset), &word, sizeof(word));
  return bytes;
}

/// The file's header, and then each section with its own.
Strings sections_of(const std::string& file) {
  Strings parts{file.substr(0, 12)};
  for (std::size_t at = 12; at < file.size(); at += parts.back().size()) {
    std::uint64_t size = 0;
    std::memcpy(&size, &file[at + 4], sizeof(size));
    parts.push_back(file.substr(at, 12 + size));
  }
  return parts;
}

class R1cs : public testing::Test {
 protected:
  static Path example(const std::string& extension) {
    return data_directory() / "configs" / "circuits" / ("hash_chain." + extension);
  }
  Strings files(const std::string& circuit_bytes, const std::string& witness_bytes) {
    return {"workload.circuit=" + folder.write("c.r1cs", circuit_bytes),
            "workload.witness=" + folder.write("w.wtns", witness_bytes)};
  }
  Outcome check(const std::string& circuit_bytes, const std::string& witness_bytes,
                const std::string& backend = "cpu", const Strings& more = {}) {
    return weftsim({"run", "r1cs-check", "--backend", backend},
                   files(circuit_bytes, witness_bytes) + more);
  }
  std::string refusal(const std::string& circuit_bytes, const std::string& witness_bytes) {
    return refusal_of("r1cs-check", files(circuit_bytes, witness_bytes));
  }

  Scratch folder;
  const std::string circuit = read_text(example("r1cs"), 1_MiB);
  const std::string witness = read_text(example("wtns"), 1_MiB);
  const std::size_t circuit_prime = 12 + sections_of(circuit)[1].size() + 16;
  const std::size_t constraint_count = circuit_prime + 56;
};

using R1csKernels = R1cs;

TEST_F(R1csKernels, AcceptTheWitnessAndGiveTheSameProductsEverywhere) {
  const std::string products = output_of("r1cs-check", {}, "cpu");
  EXPECT_EQ(std::count(products.begin(), products.end(), '\n'), 3 * 83);
  for (const std::string architecture : {"sm_89", "sm_90"}) {
    const Strings system{"system.gpu.architecture=" + architecture, "system.gpu.sms=2"};
    EXPECT_EQ(output_of("r1cs-check", system + Strings{"system.gpus=3"}, "sim"), products);
    EXPECT_EQ(
        output_of("r1cs-check", system + Strings{"workload.host_memory=pageable"}, "functional"),
        products);
  }
}

TEST_F(R1csKernels, NameTheSameFailingConstraintAsSnarkjs) {
  // Where `snarkjs wtns check` stops when bit 1 of each wire in turn is flipped.
  constexpr std::array kFirstFailures{0,  81, 80, 80, 32, 34, 37, 40, 43, 46, 49, 52, 55,
                                      58, 61, 64, 67, 70, 73, 76, 79, 0,  1,  2,  3,  4};
  for (std::size_t wire = 0; wire < kFirstFailures.size(); ++wire) {
    std::string wrong = witness;
    wrong[kWitnessValues + 32 * wire] ^= 2;
    const Outcome outcome =
        check(circuit, wrong, wire % 2 == 0 ? "functional" : "cpu", {"system.gpus=2"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out,
                HasSubstr("constraint " + std::to_string(kFirstFailures[wire]) + " fails"));
  }
}

TEST_F(R1cs, AWitnessOfZerosIsNoProofAndTheMachineIsNotSuspected) {
  const std::string zeros =
      witness.substr(0, kWitnessValues) + std::string(witness.size() - kWitnessValues, '\0');
  EXPECT_THAT(check(circuit, zeros, "sim").out,
              AllOf(HasSubstr("WRONG: wire 0"), testing::Not(HasSubstr("--diagnose"))));
}

TEST_F(R1cs, AWrongProductOrVerdictOfTheBackendIsCaught) {
  const r1cs::Circuit matrices = r1cs::read_circuit(example("r1cs"));
  const auto values = r1cs::read_witness(example("wtns"));
  std::vector<field::Element> products(matrices.rows());
  std::vector<std::uint8_t> holds(matrices.constraints());
  const r1cs::Evaluation evaluation{products, holds};
  evaluate_on_cpu(matrices, values, evaluation);
  EXPECT_TRUE(judge(matrices, values, evaluation).correct);
  holds[9] = 0;
  EXPECT_THAT(judge(matrices, values, evaluation).detail, HasSubstr("constraint 9 was misjudged"));
  products[3 * 7 + 1][0] ^= 1;
  EXPECT_THAT(judge(matrices, values, evaluation).detail, HasSubstr("B.w of constraint 7"));
}

TEST_F(R1cs, SectionsComeInAnyOrder) {
  Strings parts = sections_of(circuit);
  const Strings values = sections_of(witness);
  std::sort(parts.begin() + 1, parts.end());
  do {
    EXPECT_THAT(
        check(parts[0] + parts[1] + parts[2] + parts[3], values[0] + values[2] + values[1]).out,
        HasSubstr("verified: all 83 constraints"));
  } while (std::next_permutation(parts.begin() + 1, parts.end()));
}

TEST_F(R1cs, ACircuitMayHaveNoConstraints) {
  const Strings parts = sections_of(with_word(circuit, constraint_count, 0));
  const std::string empty =
      parts[0] + with_word(parts[1], 4, 0).substr(0, 12) + parts[2] + parts[3];
  EXPECT_THAT(check(empty, witness, "functional").out, HasSubstr("verified: all 0 constraints"));
}

TEST_F(R1cs, CustomGatesAreRefusedIfAnyIsApplied) {
  const auto word = [](std::uint32_t value) { return with_word(std::string(4, '\0'), 0, value); };
  const auto section = [&](std::uint32_t type, const std::string& body) {
    return word(type) + word(static_cast<std::uint32_t>(body.size())) + word(0) + body;
  };
  const std::string declared = with_word(circuit, 8, 6) + section(77, "unknown, so ignored") +
                               section(4, word(1) + "Gate" + '\0' + word(0));
  EXPECT_THAT(check(declared + section(5, word(0)), witness).out, HasSubstr("verified: all 83"));
  const std::string use_on_wire_3 = word(0) + word(1) + word(3) + word(0);
  EXPECT_THAT(refusal(declared + section(5, word(1) + use_on_wire_3), witness),
              HasSubstr("c.r1cs: it applies custom gates (1 time)"));
}

TEST_F(R1cs, AWireMayNotComeTwiceInARow) {
  std::uint32_t terms = 0;
  std::memcpy(&terms, &circuit[kFirstRow], sizeof(terms));
  std::string longer = with_word(circuit, kFirstRow, terms + 1);
  longer.insert(kFirstRow + 4, circuit.substr(kFirstRow + 4, 36));
  const auto size = static_cast<std::uint32_t>(sections_of(circuit)[1].size() - 12 + 36);
  EXPECT_THAT(refusal(with_word(longer, 16, size), witness),
              AllOf(HasSubstr("constraint 0: it has wire"), HasSubstr("twice")));
}

TEST_F(R1cs, BadFilesAreRefusedWithTheirCause) {
  constexpr std::uint32_t kHuge = 0xffff'ffff;
  EXPECT_THAT(refusal(witness, circuit), HasSubstr("c.r1cs: it starts with 'wtns'"));
  EXPECT_THAT(refusal(with_word(circuit, 4, 9), witness), HasSubstr("version 9"));
  EXPECT_THAT(refusal(with_word(circuit, circuit_prime, 7), witness), HasSubstr("--prime bn128"));
  EXPECT_THAT(refusal(circuit, with_word(witness, kWitnessPrime, 7)),
              HasSubstr("w.wtns: its prime is"));
  EXPECT_THAT(refusal(with_word(circuit, 8, kHuge), witness), HasSubstr("4294967295 sections"));
  EXPECT_THAT(refusal(with_word(circuit, 12, 9), witness), HasSubstr("one constraints section"));
  EXPECT_THAT(refusal(with_word(circuit, constraint_count, kHuge), witness),
              HasSubstr("4294967295 constraints"));
  EXPECT_THAT(refusal(with_word(circuit, constraint_count, 82), witness),
              HasSubstr("more than the header's counts"));
  EXPECT_THAT(refusal(with_word(circuit, kFirstRow, kHuge), witness),
              HasSubstr("4294967295 terms"));
  EXPECT_THAT(refusal(with_word(circuit, kFirstRow + 4, 85), witness),
              HasSubstr("constraint 0: it uses wire 85"));
  EXPECT_THAT(refusal(with_word(circuit, kFirstRow + 36, kHuge), witness),
              HasSubstr("a coefficient is not below"));
  EXPECT_THAT(refusal(with_word(circuit, circuit_prime + 32, kHuge), witness),
              HasSubstr("has 85 values, but"));
  EXPECT_THAT(refusal(circuit, with_word(witness, kWitnessCount, kHuge)),
              HasSubstr("4294967295 values"));
  EXPECT_THAT(refusal(circuit, with_word(witness, kWitnessValues + 60, kHuge)),
              HasSubstr("wire 1 is not below"));
}

TEST_F(R1cs, TruncatedFilesAreRefusedAndDamagedOnesNeverCrash) {
  std::mt19937 random(1);
  for (std::size_t turn = 0; turn < 100; ++turn) {
    const auto cut = [&](const std::string& file) {
      return folder.write("cut", file.substr(0, turn < 50 ? turn : random() % file.size()));
    };
    EXPECT_THAT(error_of([&] { r1cs::read_circuit(cut(circuit)); }), HasSubstr("truncated"));
    EXPECT_THAT(error_of([&] { r1cs::read_witness(cut(witness)); }), HasSubstr("truncated"));
  }
  for (unsigned turn = 0; turn < 20; ++turn) {
    const std::size_t at = random() % (circuit.size() / 4) * 4;
    EXPECT_THAT(
        check(with_word(circuit, at, static_cast<std::uint32_t>(random() % 200)), witness).status,
        testing::AnyOf(0, 1, 2));
  }
}

}  // namespace
}  // namespace weft::test
