#pragma once

#include <array>

#include "sim/isa/semantics/atomics.h"

namespace weft::isa {

/// What a load makes of the words that several GPUs have at one multicast address.
class JoinedWords {
 public:
  explicit JoinedWords(const AtomicOperation& operation) : operation_(operation) {}

  void add(const std::byte* word);
  [[nodiscard]] AtomicWord value() const;

 private:
  AtomicOperation operation_;
  bool is_empty_ = true;
  AtomicWord joined_ = 0;
  std::array<std::uint32_t, 8> singles_{};
};

}  // namespace weft::isa
