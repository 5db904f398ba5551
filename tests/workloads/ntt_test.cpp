#include "tests/workloads/runs.h"
#include "workloads/field/seeded_elements.h"
#include "workloads/ntt/transform.h"

namespace weft::test {
namespace {

const Strings kSmallNttSystem{"system.gpu.sms=2", "system.gpu.l2.size=1MiB"};

TEST(NttReference, IsThePolynomialAtEachPowerOfTheRoot) {
  constexpr field::Field kFr = field::Field::Fr;
  const ntt::Transform transform(5, ntt::Direction::Forward);
  field::SeededElements random(11, kFr);
  std::vector<field::Element> coefficients(transform.size());
  std::generate(coefficients.begin(), coefficients.end(), [&] { return random.next(); });
  field::Element point = to_montgomery({1}, kFr);
  for (const field::Element& value : reference_transform(transform, coefficients)) {
    field::Element horner{};
    for (std::size_t power = coefficients.size(); power-- > 0;) {
      horner = reference_chain({field::Operation::Multiply, true}, 1, horner, point,
                               coefficients[power], kFr);
    }
    ASSERT_EQ(value, horner);
    point = reference_result(field::Operation::Multiply, point, transform.root, kFr);
  }
}

// The values are those of Fr.fft and Fr.w[28] in ffjavascript, which snarkjs 0.7.6 computes with.
TEST(NttKernels, AgreeWithSnarkjsAndInvert) {
  EXPECT_EQ(field::to_decimal(field::root_of_unity(field::kTwoAdicity)),
            "19103219067921713944291392827692070036145651957329286315305642004821462161904");
  const std::string coefficients = "1\n2\n3\n4\n5\n6\n7\n8\n";
  const std::string values =
      "36\n"
      "68918385373930674424918168212551896122229959265833979749191472831399925654\n"
      "17631683881184975370165255887551781615748388533673675138856\n"
      "68918385373930639161550405842601155791718184162270748252414405484049647934\n"
      "21888242871839275222246405745257275088548364400416034343698204186575808495613\n"
      "21819324486465344583084855339414673932756646216253763595445789781091758847675\n"
      "21888242871839275204614721864072299718383108512864252727949815652902133356753\n"
      "21819324486465344547821487577044723192426134441150200363949012713744408569955\n";
  const Scratch folder;
  for (const std::string backend : {"sim", "functional", "cpu"}) {
    EXPECT_EQ(
        output_of("ntt",
                  kSmallNttSystem + Strings{"workload.input=" + folder.write("x", coefficients)},
                  backend),
        values);
    EXPECT_EQ(output_of("ntt",
                        kSmallNttSystem + Strings{"workload.input=" + folder.write("y", values),
                                                  "workload.direction=inverse"},
                        backend),
              coefficients);
  }
}

TEST(NttKernels, AreRightAtEverySizeOnAnyNumberOfGpus) {
  unsigned turn = 0;
  for (unsigned log_n = 1; log_n <= 11; ++log_n) {
    for (const std::string gpus : {"1", "3", "8"}) {
      ++turn;
      const Strings settings{
          "workload.elements=" + std::to_string(1U << log_n), "system.gpus=" + gpus,
          turn % 2 == 0 ? "workload.direction=forward" : "workload.direction=inverse",
          turn % 4 < 2 ? "system.gpu.architecture=sm_89" : "system.gpu.architecture=sm_90"};
      EXPECT_EQ(json_result("ntt", settings, turn % 7 == 0 ? "cpu" : "functional").at("verified"),
                true);
    }
  }
}

TEST(SlowNttKernels, AreRightWithThreePasses) {
  EXPECT_EQ(json_result("ntt", {"workload.elements=32768", "system.gpus=1"}, "functional")
                .at("kernels")
                .size(),
            3U);
}

TEST(NttKernels, ExchangeOverTheInterconnect) {
  const Strings settings = kSmallNttSystem + Strings{"workload.elements=1024"};
  const Json result = json_result("ntt", settings);
  std::uint64_t through_switch = 0;
  for (const Json& link : result.at("links")) {
    through_switch += link.at("to") == "nvswitch" ? link.at("bytes").get<std::uint64_t>() : 0;
  }
  // Twice, three quarters of the elements change GPU.
  EXPECT_EQ(through_switch, 2U * 768 * 32);
  EXPECT_GT(json_result("ntt", settings + Strings{"system.peer_access=none",
                                                  "workload.host_memory=pageable"})
                .at("time_s"),
            result.at("time_s"));
}

TEST(Ntt, RefusesASizeThatIsNoPowerOfTwo) {
  const Scratch folder;
  EXPECT_THAT(refusal_of("ntt", {"workload.elements=1000"}), HasSubstr("use 512 or 1024"));
  EXPECT_THAT(refusal_of("ntt", {"workload.input=" + folder.write("x", "1\n2\n3")}),
              AllOf(HasSubstr("has 3 numbers"), HasSubstr("power of two")));
}

}  // namespace
}  // namespace weft::test
