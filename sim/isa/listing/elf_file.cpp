#include "sim/isa/listing/elf_file.h"

#include <elf.h>
#include <fmt/format.h>

namespace weft::isa {
namespace {

std::string_view string_at(std::span<const std::byte> table, std::uint64_t offset) {
  const std::string_view text{reinterpret_cast<const char*>(table.data()), table.size()};
  const std::size_t end = text.find('\0', offset);
  if (end == std::string_view::npos) {
    throw BadBytes(table, offset, "a name lies outside its table");
  }
  return text.substr(offset, end - offset);
}

/// All but its name.
ElfFile::Section section_at(std::span<const std::byte> image, std::uint64_t place) {
  const auto header = read_at<Elf64_Shdr>(image, place);
  ElfFile::Section section{{}, {}, header.sh_size, image.subspan(place, sizeof(header))};
  if (header.sh_type == SHT_NOBITS) {
    return section;
  }
  if (header.sh_offset > image.size() || header.sh_size > image.size() - header.sh_offset) {
    throw BadBytes(image, place, "a section lies outside the file");
  }
  section.bytes = image.subspan(header.sh_offset, header.sh_size);
  return section;
}

}  // namespace

InputError BadBytes::within(std::span<const std::byte> image) const {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(place_) - reinterpret_cast<std::uintptr_t>(image.data());
  return InputError(offset <= image.size() ? fmt::format("byte {}: {}", offset, what()) : what());
}

ElfFile::ElfFile(std::span<const std::byte> image) try {
  const auto header = read_at<Elf64_Ehdr>(image, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) {
    throw BadBytes(image, 0, "it is not a 64-bit ELF file");
  }
  flags_ = header.e_flags;
  abi_version_ = header.e_ident[EI_ABIVERSION];
  const auto numbered = [&](unsigned index) {
    return section_at(image, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  if (header.e_shstrndx >= header.e_shnum || numbered(header.e_shstrndx).bytes.empty()) {
    throw BadBytes(image, offsetof(Elf64_Ehdr, e_shstrndx), "no section has the sections' names");
  }
  const auto names = numbered(header.e_shstrndx).bytes;
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    Section& section = sections_.emplace_back(numbered(index));
    section.name = string_at(names, read_at<Elf64_Shdr>(section.header, 0).sh_name);
    numbers_.emplace(section.name, index);
  }
  // A host program may have been stripped of them.
  const bool is_for_host = header.e_machine == EM_X86_64 || header.e_machine == EM_AARCH64;
  if (!is_for_host && (section(".symtab").bytes.empty() || section(".strtab").bytes.empty())) {
    throw BadBytes(image, header.e_shoff, "the table of sections lacks .symtab or .strtab");
  }
} catch (const BadBytes& bad) {
  throw bad.within(image);
}

ElfFile::Section ElfFile::section(std::string_view name) const {
  const auto number = numbers_.find(name);
  return number != numbers_.end() ? sections_[number->second] : Section{};
}

std::size_t ElfFile::symbol_count() const {
  return section(".symtab").bytes.size() / sizeof(Elf64_Sym);
}

ElfFile::Symbol ElfFile::symbol(std::size_t index) const {
  const auto entry = read_at<Elf64_Sym>(section(".symtab").bytes, index * sizeof(Elf64_Sym));
  return {std::string(string_at(section(".strtab").bytes, entry.st_name)),
          entry.st_shndx,
          entry.st_value,
          entry.st_size,
          entry.st_other,
          ELF64_ST_TYPE(entry.st_info) == STT_FUNC};
}

}  // namespace weft::isa
