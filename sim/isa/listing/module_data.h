// A module's `__constant__` and `__device__` variables, as one image that may be placed anywhere.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/memory/address.h"

namespace weft::isa {

struct Variable {
  enum class Kind : std::uint8_t { Constant, Device, Managed };
  static constexpr std::array<std::string_view, 3> kKindNames{"constant", "device", "managed"};

  std::string name;
  Kind kind = Kind::Device;
  std::uint64_t offset = 0;  ///< In the image.
  std::uint64_t size = 0;

  friend bool operator==(const Variable&, const Variable&) = default;
};

/// The functions that a driver supplies. Each one's address is `kBuiltinWindow` plus its number.
enum class Builtin : std::uint8_t { Other, Printf, AssertFail, Malloc, Free };
constexpr std::array<std::string_view, 5> kBuiltinNames{"a function of another module", "vprintf",
                                                        "__assertfail", "malloc", "free"};

/// Where a module's image lies for one GPU.
struct ModulePlace {
  Address start;
  /// Managed variables lie at their offsets from here instead, for all GPUs and the host.
  Address managed_start{};
  std::vector<Variable> managed{};

  [[nodiscard]] Address address_of(std::uint64_t offset) const;
};

/// The image starts with constant bank 3. In it and in bank 4, an address is an offset in the
/// image.
struct ModuleData {
  std::uint64_t size = 0;
  std::vector<std::byte> initial;       ///< Zeros follow.
  std::vector<std::uint64_t> pointers;  ///< Where `initial` holds addresses.
  std::vector<Variable> variables;

  /// `initial`, for an image that lies there. Throws InputError if the parts do not fit.
  [[nodiscard]] std::vector<std::byte> placed_at(const ModulePlace& module) const;
  /// Throws InputError if there is none.
  [[nodiscard]] const Variable& variable(std::string_view name) const;

  friend bool operator==(const ModuleData&, const ModuleData&) = default;
};

/// Turns the 64-bit offset at this place into an address, unless it is a Builtin's.
void relocate(std::span<std::byte> bytes, std::uint64_t place, const ModulePlace& module);

}  // namespace weft::isa
