#include "tools/cuda/launcher/program_file.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/os/environment.h"
#include "tools/cuda/launcher/fat_binary.h"
#include "tools/cuda/launcher/foreign_libraries.h"
#include "tools/cuda/launcher/host_image.h"
#include "tools/cuda/launcher/notes.h"

namespace weft::cuda::launcher {
namespace {

void check_device_code(const isa::ElfFile& elf, const SystemInfo& system) {
  std::vector<FatBinary> binaries = FatBinary::all_in(elf.section(".nv_fatbin").bytes);
  std::erase_if(binaries, [](const FatBinary& binary) { return binary.has_no_code(); });
  for (const DeviceInfo& device : system.devices) {
    const auto fits = [&](const FatBinary& binary) {
      return binary.entry_for(device.architecture);
    };
    if (!binaries.empty() && std::none_of(binaries.begin(), binaries.end(), fits)) {
      throw InputError(binaries.front().mismatch_with(device.architecture));
    }
  }
}

void check_image(std::span<const std::byte> image, const SystemInfo& system) {
  try {
    const isa::ElfFile elf(image);
    if (isa::read_at<Elf64_Ehdr>(image, 0).e_machine == EM_CUDA) {
      throw InputError("it is a cubin, which has no host program; link an executable");
    }
    check_runtime(elf);
    check_device_code(elf, system);
  } catch (const isa::BadBytes& bad) {
    throw bad.within(image);
  }
}

std::string why_not_found(const std::string& name) {
  std::error_code unreadable;
  if (!std::filesystem::exists(name, unreadable)) {
    return "there is no such program";
  }
  return name.find('/') == std::string::npos && find_executable("./" + name)
             ? "it is not on the PATH; write ./" + name
             : "it is not an executable file";
}

}  // namespace

Path find_program(const std::string& name) {
  const auto file = find_executable(name);
  if (!file) {
    throw InputError(fmt::format("cannot run {}: {}", in_quotes(name), why_not_found(name)));
  }
  return *file;
}

Path check_program(const std::string& name, const SystemInfo& system) {
  Path file = find_program(name);
  try {
    if (const auto image = read_bytes(file); is_elf(image)) {
      check_image(image, system);
    }
    return file;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot run {}: {}", in_quotes(name), error.what()));
  }
}

void note_linked_libraries(const Path& file, const Path& exchange) {
  const auto image = read_bytes(file);
  if (!is_elf(image)) {
    return;
  }
  for (const Finding& finding : foreign_libraries_of(isa::ElfFile(image))) {
    leave_note(exchange, finding);
  }
}

}  // namespace weft::cuda::launcher
