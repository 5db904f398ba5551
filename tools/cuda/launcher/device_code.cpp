#include "tools/cuda/launcher/device_code.h"

#include <fmt/format.h>

#include "sim/core/digest.h"
#include "sim/core/error.h"
#include "sim/isa/listing/disassembly.h"
#include "sim/os/scratch_folder.h"
#include "tools/cuda/launcher/toolkit.h"

namespace weft::cuda::launcher {
namespace {

/// The name changes with what the files in it mean.
constexpr std::string_view kCacheSection = "code-2";

void save(const Path& path, std::span<const std::byte> bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

Path file_ending_in(const Path& folder, std::string_view extension) {
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == extension) {
      return file.path();
    }
  }
  throw InputError("cuobjdump found no code in it; is cuobjdump older than the compiler?");
}

std::vector<std::byte> extract(const FatBinary& binary, const FatBinary::Entry& entry,
                               unsigned architecture) {
  const ScratchFolder scratch;
  const Path& folder = scratch.path();
  save(folder / "code.fatbin", binary.reduced_to(entry));
  run_tool("cuobjdump", {entry.is_ptx ? "-xptx" : "-xelf", "all", "code.fatbin"}, folder);
  if (entry.is_ptx) {
    run_tool("ptxas",
             {fmt::format("-arch=sm_{}{}", architecture, entry.is_specific ? "a" : ""), "-lineinfo",
              "-o", "code.cubin", file_ending_in(folder, ".ptx")},
             folder);
  }
  return read_bytes(file_ending_in(folder, ".cubin"));
}

/// Machine code is what it is, but what PTX becomes depends on the GPU and on ptxas.
std::string cache_key(const FatBinary::Entry& entry, unsigned architecture) {
  const std::string digest = digest_of(entry.bytes);
  return entry.is_ptx ? fmt::format("{}-sm_{}-{}", digest, architecture,
                                    std::filesystem::file_size(find_tool("ptxas")))
                      : digest;
}

/// Damaged text may still be a listing, of other code. The name shows up another entry's file.
std::string checksum_of(const Path& file, std::span<const std::byte> bytes) {
  return fmt::format("{} {}\n", file.filename().string(), digest_of(bytes));
}

/// What `read` finds under that name in the cache. If that is missing or damaged, `make` replaces
/// it.
template <class Read, class Make>
auto cached(const std::string& name, Read read, Make make) {
  if (cache_folder().empty()) {
    return make();
  }
  const Path file = cache_folder() / kCacheSection / name;
  const Path sum = file.string() + ".sum";
  const auto bytes_of = [](const auto& contents) { return std::as_bytes(std::span{contents}); };
  try {
    if (auto kept = read(file); read_text(sum, 1_KiB) == checksum_of(file, bytes_of(kept))) {
      return kept;
    }
  } catch (const InputError&) {
    // It is made anew.
  }
  auto made = make();
  std::error_code unwritable;
  std::filesystem::create_directories(file.parent_path(), unwritable);
  try {
    save(file, bytes_of(made));
    save(sum, bytes_of(checksum_of(file, bytes_of(made))));
  } catch (const InputError&) {
    // A cache that cannot be written only costs time.
  }
  return made;
}

bool is_ptx_forced() {
  const char* value = std::getenv("CUDA_FORCE_PTX_JIT");
  return value != nullptr && std::string_view{value} == "1";
}

}  // namespace

Path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return Path{value != nullptr ? value : ""};
  };
  if (Path chosen = variable("WEFTSIM_CACHE"); !chosen.empty()) {
    return chosen;
  }
  if (const Path caches = variable("XDG_CACHE_HOME"); !caches.empty()) {
    return caches / "weftsim";
  }
  const Path home = variable("HOME");
  return home.empty() ? home : home / ".cache" / "weftsim";
}

std::vector<std::byte> cubin_for(const FatBinary& binary, unsigned architecture) {
  const auto entry = binary.entry_for(architecture, is_ptx_forced());
  if (!entry) {
    throw NoCodeForGpu(binary.entry_for(architecture)
                           ? "CUDA_FORCE_PTX_JIT is 1, but it has no PTX for this GPU"
                           : binary.mismatch_with(architecture));
  }
  return cached(
      cache_key(*entry, architecture) + ".cubin", [](const Path& file) { return read_bytes(file); },
      [&] { return extract(binary, *entry, architecture); });
}

std::vector<std::byte> cubin_for(const std::map<unsigned, std::vector<std::byte>>& cubins,
                                 unsigned architecture) {
  const auto beyond = cubins.upper_bound(architecture);
  if (beyond == cubins.begin() || std::prev(beyond)->first / 10 != architecture / 10) {
    throw NoCodeForGpu(fmt::format("it is a cubin for sm_{}; compile with -arch=sm_{}",
                                   cubins.begin()->first, architecture));
  }
  return std::prev(beyond)->second;
}

std::string disassemble(std::span<const std::byte> cubin) {
  return cached(
      digest_of(cubin) + ".txt", [](const Path& file) { return read_text(file, 4_GiB); },
      [&] {
        const ScratchFolder scratch;
        save(scratch.path() / "code.cubin", cubin);
        return isa::disassembly_of(scratch.path() / "code.cubin", find_tool("nvdisasm"));
      });
}

}  // namespace weft::cuda::launcher
