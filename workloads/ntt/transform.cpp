#include "workloads/ntt/transform.h"

#include "workloads/field/native_field.h"

namespace weft::ntt {
namespace {

using field::Field;
using field::Operation;

Element in_fr(Operation operation, const Element& a, const Element& b) {
  return reference_result(operation, a, b, Field::Fr);
}

/// Copies each element to the place that has its index's bits in reverse.
void copy_bit_reversed(std::span<const Element> from, std::span<Element> to) {
  for (std::size_t index = 0, reversed = 0; index < from.size(); ++index) {
    to[reversed] = from[index];
    // Adds one, carrying downwards.
    for (std::size_t bit = from.size() / 2; bit != 0 && ((reversed ^= bit) & bit) == 0;) {
      bit /= 2;
    }
  }
}

/// Leaves the transform in bit-reversed order. It has twiddles of its own, so that a fault in those
/// that the GPUs get would show.
void apply_butterflies(std::span<Element> values, const Element& root) {
  std::vector<Element> twiddles(values.size() / 2, to_montgomery({1}, Field::Fr));
  for (std::size_t k = 1; k < twiddles.size(); ++k) {
    twiddles[k] = in_fr(Operation::Multiply, twiddles[k - 1], root);
  }
  for (std::size_t half = values.size() / 2, step = 1; half != 0; half /= 2, step *= 2) {
    for (std::size_t first = 0; first < values.size(); first += 2 * half) {
      for (std::size_t k = 0; k < half; ++k) {
        Element& upper = values[first + k];
        Element& lower = values[first + k + half];
        const Element difference = in_fr(Operation::Subtract, upper, lower);
        upper = in_fr(Operation::Add, upper, lower);
        lower = k == 0 ? difference : in_fr(Operation::Multiply, difference, twiddles[k * step]);
      }
    }
  }
}

}  // namespace

Transform::Transform(unsigned log_size, Direction direction)
    : log_n(log_size), root(field::root_of_unity(log_size)) {
  if (direction == Direction::Inverse) {
    root = inverse_of(root, Field::Fr);
    scale = to_montgomery(inverse_of({1U << log_n}, Field::Fr), Field::Fr);
  }
  root = to_montgomery(root, Field::Fr);
}

std::vector<Element> Transform::twiddles() const {
  const field::NativeField fr(Field::Fr);
  std::vector<Element> powers(size() / 2, to_montgomery({1}, Field::Fr));
  for (std::size_t power = 1; power < powers.size(); ++power) {
    powers[power] = fr.multiply(powers[power - 1], root);
  }
  return powers;
}

void transform_on_cpu(const Transform& transform, std::span<const Element> twiddles,
                      std::span<const Element> input, std::span<Element> output) {
  const field::NativeField fr(Field::Fr);
  copy_bit_reversed(input, output);
  for (std::size_t half = 1; half < output.size(); half *= 2) {
    const std::size_t stride = twiddles.size() / half;
    for (std::size_t start = 0; start < output.size(); start += 2 * half) {
      for (std::size_t k = 0; k < half; ++k) {
        Element& upper = output[start + k];
        Element& lower = output[start + k + half];
        const Element turned = fr.multiply(lower, twiddles[k * stride]);
        lower = fr.subtract(upper, turned);
        upper = fr.add(upper, turned);
      }
    }
  }
  if (const std::optional<Element> scale = transform.scale) {
    for (Element& value : output) {
      value = fr.multiply(value, *scale);
    }
  }
}

std::vector<Element> reference_transform(const Transform& transform,
                                         std::span<const Element> input) {
  const Element one = to_montgomery({1}, Field::Fr);
  std::vector<Element> values(input.begin(), input.end());
  apply_butterflies(values, transform.root);
  for (Element& value : values) {
    value = in_fr(Operation::Multiply, value, transform.scale.value_or(one));
  }
  std::vector<Element> ordered(values.size());
  copy_bit_reversed(values, ordered);
  return ordered;
}

}  // namespace weft::ntt
