#include "workloads/field/reference.h"

#include <fmt/format.h>

#include <bit>
#include <boost/multiprecision/cpp_int.hpp>

#include "workloads/field/wide_integer.h"

namespace weft::field {
namespace {

using Number = boost::multiprecision::uint512_t;
constexpr unsigned kElementBits = 32 * kLimbs;

Number number_of(const Element& element) {
  Number number;
  // As bytes from the least significant on, which Boost copies at once.
  const auto* bytes = reinterpret_cast<const unsigned char*>(element.data());
  import_bits(number, bytes, bytes + sizeof(element), 8, false);
  return number;
}

Element element_of(const Number& number) {
  Element element{};
  export_bits(number, element.begin(), 32, false);
  return element;
}

struct Constants {
  // Flattened into a caller, Boost's arithmetic takes minutes to compile.
  [[gnu::noinline]] explicit Constants(const char* decimal) : prime(decimal) {
    radix = (Number{1} << kElementBits) % prime;
    // radix_inverse * 2^256 = 1 + k p for some k, which is therefore -1 / p modulo 2^256.
    const Number radix_inverse = powm(radix, prime - 2, prime);
    const Element k = element_of((radix_inverse << kElementBits) / prime);
    negated_inverse = std::bit_cast<Wide<4>>(k);
    modulus = {element_of(prime), k[0]};
  }

  [[nodiscard]] Wide<4> result_of(Operation operation, const Wide<4>& x, const Wide<4>& y) const {
    const auto p = std::bit_cast<Wide<4>>(modulus.value);
    Wide<4> sum{};
    if (operation == Operation::Multiply) {
      // Adding a multiple of the prime makes the whole product divisible by 2^256. Taking
      // remainders instead would cost more than executing the kernel does.
      const Wide<8> product = product_of<8>(x, y);
      const Wide<4> multiple =
          product_of<4>({product[0], product[1], product[2], product[3]}, negated_inverse);
      const Wide<8> divisible = product_of<8>(multiple, p, product);
      sum = {divisible[4], divisible[5], divisible[6], divisible[7]};
    } else {
      sum = sum_of(x, operation == Operation::Add ? y : difference_of(p, y));
    }
    // They differ by less than 2^255, so the top bit is the sign. A branch on it would be
    // mispredicted.
    const Wide<4> lower = difference_of(sum, p);
    const Word is_negative = 0 - (lower[3] >> 63);
    return sum_of(lower,
                  {p[0] & is_negative, p[1] & is_negative, p[2] & is_negative, p[3] & is_negative});
  }

  Number prime;
  Number radix;  ///< 2^256 modulo the prime: one, in Montgomery form.
  Wide<4> negated_inverse{};
  Modulus modulus{};
};

// The primes of EIP-196 and EIP-197, which call the curve alt_bn128.
[[gnu::always_inline]] inline const Constants& constants_of(Field field) {
  static const Constants kFr(
      "21888242871839275222246405745257275088548364400416034343698204186575808495617");
  static const Constants kFq(
      "21888242871839275222246405745257275088696311157297823662689037894645226208583");
  return field == Field::Fr ? kFr : kFq;
}

}  // namespace

std::string_view name_of(Field field) { return field == Field::Fr ? "Fr" : "Fq"; }

const Modulus& modulus_of(Field field) { return constants_of(field).modulus; }

bool is_reduced(const Element& value, Field field) {
  const Element& prime = modulus_of(field).value;
  return std::lexicographical_compare(value.rbegin(), value.rend(), prime.rbegin(), prime.rend());
}

std::vector<Element> edge_values(Field field) {
  const Constants& constants = constants_of(field);
  const Number& prime = constants.prime;
  std::vector<Number> values{0,
                             1,
                             prime - 1,
                             prime - 2,
                             prime / 2,
                             prime / 2 + 1,
                             constants.radix,
                             (Number{1} << 253) - 1};
  for (unsigned bits = 32; bits < kElementBits; bits += 32) {
    values.emplace_back((Number{1} << bits) - 1);
    values.emplace_back(Number{1} << bits);
  }
  std::vector<Element> elements(values.size());
  std::transform(values.begin(), values.end(), elements.begin(), element_of);
  return elements;
}

[[gnu::flatten]] Element reference_result(Operation operation, const Element& a, const Element& b,
                                          Field field) {
  return std::bit_cast<Element>(constants_of(field).result_of(operation, std::bit_cast<Wide<4>>(a),
                                                              std::bit_cast<Wide<4>>(b)));
}

Element reference_chain(Step step, unsigned steps, const Element& a, const Element& b,
                        const Element& c, Field field) {
  const Constants& constants = constants_of(field);
  auto x = std::bit_cast<Wide<4>>(a);
  auto y = std::bit_cast<Wide<4>>(b);
  auto z = std::bit_cast<Wide<4>>(c);
  const auto apply = [&](const Wide<4>& value) {
    const Wide<4> result = constants.result_of(step.operation, value, y);
    return step.adds_c ? constants.result_of(Operation::Add, result, z) : result;
  };
  for (; steps > 1; steps /= 2) {
    x = steps % 2 == 1 ? apply(x) : x;
    // From here on, one step does what two did.
    z = step.adds_c ? apply(z) : z;
    y = constants.result_of(step.operation == Operation::Multiply ? step.operation : Operation::Add,
                            y, y);
  }
  return std::bit_cast<Element>(apply(x));
}

[[gnu::flatten]] bool is_reference_result(const Element& result, Operation operation,
                                          const Element& a, const Element& b, Field field) {
  const auto right = std::bit_cast<Wide<4>>(reference_result(operation, a, b, field));
  const auto given = std::bit_cast<Wide<4>>(result);
  return ((right[0] ^ given[0]) | (right[1] ^ given[1]) | (right[2] ^ given[2]) |
          (right[3] ^ given[3])) == 0;
}

Element to_montgomery(const Element& value, Field field) {
  return element_of((number_of(value) << kElementBits) % constants_of(field).prime);
}

Element inverse_of(const Element& value, Field field) {
  const Number& prime = constants_of(field).prime;
  return element_of(powm(number_of(value), prime - 2, prime));
}

Element root_of_unity(unsigned log_order) {
  const Number& prime = constants_of(Field::Fr).prime;
  return element_of(powm(Number{5}, (prime - 1) >> log_order, prime));
}

std::string to_decimal(const Element& value) { return number_of(value).str(); }

std::string to_hex(const Element& value) {
  return fmt::format("0x{:08x}", fmt::join(value.rbegin(), value.rend(), ""));
}

}  // namespace weft::field
