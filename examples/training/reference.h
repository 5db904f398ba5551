// Checks a step on the CPU: each kernel's output against what that kernel has read.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "kernels.cuh"

constexpr unsigned kLayers = 4;

inline float to_float(Bf16 value) {
  const std::uint32_t bits = std::uint32_t{value} << 16;
  float wide = 0;
  std::memcpy(&wide, &bits, sizeof(wide));
  return wide;
}

inline Bf16 to_bf16(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return static_cast<Bf16>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/// What a GPU has after a step. All but the targets have a matrix for each layer.
struct Snapshot {
  std::vector<Bf16> inputs;
  std::vector<Bf16> errors;
  std::vector<Bf16> targets;
  std::vector<float> gradients;
  std::vector<float> weights;
};

/// The mean squared error.
inline double loss_of(const std::vector<Snapshot>& gpus) {
  double sum = 0;
  for (const Snapshot& gpu : gpus) {
    for (unsigned index = (kLayers - 1) * kValues; index < kLayers * kValues; ++index) {
      sum += std::pow(to_float(gpu.errors[index]), 2);
    }
  }
  return sum / kValues / static_cast<double>(gpus.size());
}

/// One value of a product. Its rounding errors grow with the size of its terms.
struct Dot {
  double value = 0;
  double size = 0;

  void add(const Bf16* left, unsigned left_stride, const Bf16* right, unsigned right_stride) {
    for (unsigned k = 0; k < kSide; ++k) {
      const double term = to_float(left[k * left_stride]) * to_float(right[k * right_stride]);
      value += term;
      size += std::abs(term);
    }
  }
  [[nodiscard]] bool allows(double actual, double expected, double rounding) const {
    return std::abs(actual - expected) <= 1e-5 * size + rounding * std::abs(expected);
  }
};

/// Whether one value of each of a layer's three products is right, on all GPUs.
inline bool are_products_right(const std::vector<Snapshot>& gpus, const std::vector<Bf16>& weights,
                               unsigned index) {
  constexpr double kToBf16 = 1.0 / 256;
  const unsigned layer = index / kValues;
  const unsigned row = index / kSide * kSide;
  const unsigned column = layer * kValues + index % kSide;
  bool is_right = true;
  Dot gradient;
  for (const Snapshot& gpu : gpus) {
    Dot out;
    out.add(&gpu.inputs[row], 1, &weights[layer * kValues + index % kSide * kSide], 1);
    is_right &=
        layer + 1 < kLayers
            ? out.allows(to_float(gpu.inputs[index + kValues]), std::max(out.value, 0.0), kToBf16)
            : out.allows(to_float(gpu.errors[index]),
                         out.value - to_float(gpu.targets[index % kValues]), kToBf16);
    if (layer != 0) {
      Dot back;
      back.add(&gpu.errors[row], 1, &weights[column], kSide);
      is_right &= back.allows(to_float(gpu.errors[index - kValues]),
                              to_float(gpu.inputs[index]) > 0 ? back.value : 0, kToBf16);
    }
    gradient.add(&gpu.errors[layer * kValues + index % kValues / kSide], kSide, &gpu.inputs[column],
                 kSide);
  }
  return is_right && gradient.allows(gpus[0].gradients[index], gradient.value, 0);
}

/// What is wrong with a step that began with these weights, or null.
inline const char* fault_in(const std::vector<Snapshot>& gpus, const std::vector<float>& before,
                            float rate) {
  constexpr unsigned kSampleStride = 509;
  for (const Snapshot& gpu : gpus) {
    if (gpu.gradients != gpus[0].gradients || gpu.weights != gpus[0].weights) {
      return "the GPUs differ in their gradients or weights";
    }
  }
  std::vector<Bf16> rounded(before.size());
  std::transform(before.begin(), before.end(), rounded.begin(), to_bf16);
  for (unsigned index = 0; index < before.size(); ++index) {
    if (index % kSampleStride == 0 && !are_products_right(gpus, rounded, index)) {
      return "a product or a sum of gradients is wrong";
    }
    if (gpus[0].weights[index] != std::fma(-rate, gpus[0].gradients[index], before[index])) {
      return "a weight's update is wrong";
    }
  }
  return nullptr;
}
