#include "tools/cuda/launcher/host_image.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/text.h"
#include "tools/cuda/launcher/foreign_libraries.h"

namespace weft::cuda::launcher {
namespace {

std::string_view text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string_view name_at(std::string_view names, std::uint64_t offset) {
  const std::string_view name = names.substr(std::min(offset, names.size()));
  return name.substr(0, name.find('\0'));
}

/// The library whose name starts like this, among those that the program needs.
std::optional<std::string_view> needed_library(const isa::ElfFile& elf, std::string_view start) {
  for (const std::string_view name : needed_libraries(elf)) {
    if (name.starts_with(start)) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_elf(std::span<const std::byte> image) { return text_of(image).starts_with(ELFMAG); }

std::vector<std::string_view> needed_libraries(const isa::ElfFile& elf) {
  const auto entries = elf.section(".dynamic").bytes;
  const std::string_view names = text_of(elf.section(".dynstr").bytes);
  std::vector<std::string_view> needed;
  for (std::size_t at = 0; at < entries.size(); at += sizeof(Elf64_Dyn)) {
    if (const auto entry = isa::read_at<Elf64_Dyn>(entries, at); entry.d_tag == DT_NEEDED) {
      needed.push_back(name_at(names, entry.d_un.d_val));
    }
  }
  return needed;
}

std::set<std::string_view> needed_symbols(const isa::ElfFile& elf) {
  // An object file has only the ordinary table.
  const bool is_linked = elf.section(".dynsym").size != 0;
  const auto entries = elf.section(is_linked ? ".dynsym" : ".symtab").bytes;
  const std::string_view names = text_of(elf.section(is_linked ? ".dynstr" : ".strtab").bytes);
  std::set<std::string_view> needed;
  for (std::size_t at = 0; at < entries.size(); at += sizeof(Elf64_Sym)) {
    if (const auto entry = isa::read_at<Elf64_Sym>(entries, at); entry.st_shndx == SHN_UNDEF) {
      needed.insert(name_at(names, entry.st_name));
    }
  }
  return needed;
}

bool is_call_with_prefix(std::string_view symbol, std::string_view prefix) {
  return symbol.starts_with(prefix) && symbol.size() > prefix.size() &&
         symbol[prefix.size()] >= 'A' && symbol[prefix.size()] <= 'Z';
}

std::vector<Finding> foreign_libraries_of(const isa::ElfFile& elf) {
  std::vector<Finding> findings;
  for (const std::string_view name : needed_libraries(elf)) {
    if (const auto finding = finding_about_library(name)) {
      findings.push_back(*finding);
    }
  }
  return findings;
}

void check_runtime(const isa::ElfFile& elf) {
  const auto runtime = needed_library(elf, "libcudart.so");
  const bool holds_runtime = shows_static_runtime(text_of(elf.section(".rodata").bytes));
  if (!runtime && (holds_runtime || elf.section(".nv_fatbin").size != 0)) {
    throw InputError(
        "its CUDA runtime is linked statically, as nvcc does by default, so weftsim cannot take "
        "its place; add -cudart shared to the nvcc command that links it");
  }
  if (runtime && runtime != "libcudart.so.12" && runtime != "libcudart.so.13") {
    throw InputError(fmt::format("it needs {}; build it with CUDA 12 or 13", in_quotes(*runtime)));
  }
}

}  // namespace weft::cuda::launcher
