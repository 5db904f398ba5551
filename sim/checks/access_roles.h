#pragma once

#include <span>
#include <vector>

#include "sim/isa/decode/kernel.h"

namespace weft::checks {

/// What an access to shared memory is for.
enum class Role : std::uint8_t {
  Read,
  Write,
  Peek,  ///< Reads a word that an atomic is about to update, as a compare-and-swap loop begins.
  Atomic,
  Poll,    ///< Waits for another thread's write.
  Signal,  ///< Tells other threads that what came before is done.
};

/// The roles of a kernel's instructions.
///
/// Machine code does not say which accesses to shared memory were `volatile` or had an order, so
/// the code around them must: a compiler reads one address again and again only if it was told to.
class AccessRoles {
 public:
  struct Entry {
    Role role = Role::Read;
    bool is_strong = false;  ///< Only accesses that may be global say so.
    /// The first instruction that does the same for the same source line.
    std::uint32_t site = 0;
  };

  explicit AccessRoles(const isa::Kernel& kernel);

  [[nodiscard]] const Entry& operator[](std::size_t instruction) const {
    return entries_[instruction];
  }

 private:
  void find_polls(std::span<const isa::Instruction> code, std::size_t first, std::size_t last);
  void find_first_looks(std::span<const isa::Instruction> code);
  void find_expected_values(std::span<const isa::Instruction> code);

  std::vector<Entry> entries_;
};

}  // namespace weft::checks
