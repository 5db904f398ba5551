// What the NTT's host program passes to its kernels. Both compilers read this file.
#pragma once

#include "workloads/field/arguments.h"

namespace weft::ntt {

constexpr unsigned kLogThreads = 8;
/// So that a block has at least four groups, whose neighbouring elements fill a 128-byte line.
constexpr unsigned kMostStagesInPass = 7;

/// Some stages of Stockham's radix-2 transform, which needs no bit reversal. A stage joins pairs of
/// finished transforms into ones of twice the length. Sizes are base-2 logarithms.
struct PassArguments {
  std::uint64_t from;
  std::uint64_t to;
  std::uint64_t twiddles;  ///< The first n / 2 powers of the root, in Montgomery form.
  std::uint32_t log_n;
  std::uint32_t log_count;  ///< Of the elements on this GPU.
  std::uint32_t stages;
  std::uint32_t
      log_groups;  ///< In a block. A group is 2^stages elements that only need each other.
  std::uint32_t log_finished;  ///< The length of the finished transforms.
  std::uint32_t log_held;      ///< How much of each of them this GPU holds,
  std::uint32_t first_held;    ///< and from where on.
  std::uint32_t scales;        ///< Whether the results are multiplied by `scale`.
  field::Element scale;
  field::Modulus modulus;
};

/// Deals elements like cards into piles, one for each GPU.
struct DealArguments {
  std::uint64_t from;
  std::uint64_t to;
  std::uint32_t log_count;
  std::uint32_t log_piles;
};

}  // namespace weft::ntt
