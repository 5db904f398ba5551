#include "sim/isa/listing/module_data.h"

#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/isa/architecture.h"
#include "sim/isa/listing/elf_file.h"

namespace weft::isa {

Address ModulePlace::address_of(std::uint64_t offset) const {
  const bool is_managed = std::ranges::any_of(
      managed, [&](const Variable& variable) { return offset - variable.offset < variable.size; });
  return (is_managed ? managed_start : start) + Bytes{offset};
}

std::vector<std::byte> ModuleData::placed_at(const ModulePlace& module) const {
  const auto sticks_out = [&](const Variable& v) { return v.offset + v.size > size; };
  if (initial.size() > size || std::ranges::any_of(variables, sticks_out)) {
    throw InputError("the module's variables do not fit its data");
  }
  std::vector<std::byte> image = initial;
  for (const std::uint64_t place : pointers) {
    relocate(image, place, module);
  }
  return image;
}

const Variable& ModuleData::variable(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  if (found == variables.end()) {
    throw InputError(fmt::format("the module has no variable {}", in_quotes(name)));
  }
  return *found;
}

void relocate(std::span<std::byte> bytes, std::uint64_t place, const ModulePlace& module) {
  auto address = read_at<std::uint64_t>(bytes, place);
  address = address < kBuiltinWindow ? module.address_of(address).value() : address;
  std::memcpy(&bytes[place], &address, sizeof(address));
}

}  // namespace weft::isa
