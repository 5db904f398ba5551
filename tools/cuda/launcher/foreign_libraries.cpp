#include "tools/cuda/launcher/foreign_libraries.h"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "sim/memory/allocation_map.h"
#include "tools/cuda/launcher/notes.h"

namespace weft::cuda::launcher {
namespace {

/// How a file's name starts, and what its library is called.
constexpr auto kForeignLibraries = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"libcublas", "cuBLAS"},         {"libcudnn", "cuDNN"},       {"libcudss", "cuDSS"},
    {"libcufft", "cuFFT"},           {"libcufile", "cuFile"},     {"libcupti", "CUPTI"},
    {"libcurand", "cuRAND"},         {"libcusolver", "cuSOLVER"}, {"libcusparse", "cuSPARSE"},
    {"libcustatevec", "cuStateVec"}, {"libcutensor", "cuTENSOR"}, {"libnpp", "NPP"},
    {"libnvblas", "NVBLAS"},         {"libnvcomp", "nvCOMP"},     {"libnvcuvid", "NVDEC"},
    {"libnvinfer", "TensorRT"},      {"libnvjpeg", "nvJPEG"},     {"libnvoptix", "OptiX"},
    {"libnvshmem", "NVSHMEM"},
});

/// The program, or one of its libraries.
struct LoadedFile {
  std::string name;
  std::vector<Allocation> segments{};  ///< Those that cannot be written.

  [[nodiscard]] bool holds(const void* address) const {
    return std::any_of(segments.begin(), segments.end(), [&](const Allocation& segment) {
      return segment.holds(Address::of(address), 1_B);
    });
  }
  [[nodiscard]] bool has_static_runtime() const {
    return std::any_of(segments.begin(), segments.end(), [](const Allocation& segment) {
      return shows_static_runtime(
          {reinterpret_cast<const char*>(segment.start.host_pointer()), segment.size.count()});
    });
  }
};

std::string_view base_name(std::string_view file) { return file.substr(file.rfind('/') + 1); }

std::vector<LoadedFile> loaded_files() {
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    LoadedFile& file = static_cast<std::vector<LoadedFile>*>(list)->emplace_back();
    file.name = base_name(*info->dlpi_name != '\0' ? info->dlpi_name : program_invocation_name);
    for (const auto& header : std::span{info->dlpi_phdr, info->dlpi_phnum}) {
      if (header.p_type == PT_LOAD && (header.p_flags & (PF_R | PF_W)) == PF_R) {
        file.segments.push_back({Address{info->dlpi_addr + header.p_vaddr}, Bytes{header.p_memsz}});
      }
    }
    return 0;
  };
  std::vector<LoadedFile> files;
  ::dl_iterate_phdr(add, &files);
  return files;
}

/// NVIDIA's closed libraries and its static runtime need what the driver does not document.
std::optional<Finding> finding_about_driver_user(const LoadedFile& file) {
  if (auto finding = finding_about_library(file.name)) {
    return finding;
  }
  if (!file.has_static_runtime()) {
    return std::nullopt;
  }
  return Finding{
      "unsupported",
      fmt::format("{} has CUDA's runtime linked statically, so none of its work is simulated; {}",
                  file.name,
                  file.name.starts_with("libnccl")
                      ? "build NCCL from its source with make CUDARTLIB=cudart"
                      : "add -cudart shared to the nvcc command that links it")};
}

/// Leaves a note if it may not, and loses by that.
bool may_open_driver(const void* caller) {
  for (const LoadedFile& file : loaded_files()) {
    if (!file.holds(caller)) {
      continue;
    }
    // The compilers only seek the driver's cache, and do without.
    if (file.name.starts_with("libnvrtc") || file.name.starts_with("libnvJitLink") ||
        file.name.starts_with("libnvvm")) {
      return false;
    }
    if (const auto finding = finding_about_driver_user(file)) {
      leave_note(*finding);
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Finding> finding_about_library(std::string_view file) {
  for (const auto& [start, library] : kForeignLibraries) {
    if (base_name(file).starts_with(start)) {
      return Finding{"unsupported", fmt::format("the program loads {}, which is not supported: "
                                                "none of its work is simulated",
                                                library)};
    }
  }
  return std::nullopt;
}

// It has names for all errors, and the name of the driver that it opens.
bool shows_static_runtime(std::string_view constants) {
  return constants.find("cudaErrorStubLibrary") != std::string_view::npos &&
         constants.find("libcuda.so.1") != std::string_view::npos;
}

void note_loaded_libraries() {
  for (const LoadedFile& file : loaded_files()) {
    if (const auto finding = finding_about_library(file.name)) {
      leave_note(*finding);
    }
  }
}

// The loader finds a preloaded stand-in by its soname.
const char* file_to_open(const char* file, const void* caller) {
  const std::string_view name = base_name(file != nullptr ? file : "");
  if (name.starts_with("libcuda.so")) {
    return may_open_driver(caller) ? "libcuda.so.1" : "/weftsim withholds/libcuda.so.1";
  }
  return name.starts_with("libnvidia-ml.so") ? "libnvidia-ml.so.1" : file;
}

}  // namespace weft::cuda::launcher
