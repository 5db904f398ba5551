#include "tools/cuda/core/calls/loaded_code.h"

#include <fmt/format.h>

#include "tools/cuda/launcher/code_image.h"
#include "tools/cuda/launcher/fat_binary.h"
#include "tools/cuda/launcher/notes.h"

namespace weft::cuda {
namespace {

using launcher::ImageKind;

/// The bytes, once they are seen to be of a known kind.
std::vector<std::byte> checked_image(CodeSource source) {
  try {
    std::vector<std::byte> image;
    if (source.file != nullptr) {
      image = read_code_file(source.file);
    } else {
      const auto bytes = launcher::image_at(source.image);
      image.assign(bytes.begin(), bytes.end());
    }
    switch (launcher::kind_of_image(image)) {
      case ImageKind::FatBinary: static_cast<void>(launcher::FatBinary(image)); break;
      case ImageKind::Cubin: launcher::architecture_of_cubin(image); break;
      case ImageKind::Ptx: break;
      case ImageKind::Unknown: throw InputError("it is no cubin, fat binary or PTX");
    }
    return image;
  } catch (const InputError& error) {
    throw CallFailure(Status::InvalidImage, error.what());
  }
}

Module module_from(Context& cuda, std::vector<std::byte> image, JitOptions& options,
                   std::optional<GpuId> gpu) {
  Module module{.fat_binary = nullptr, .name = {}, .gpu = gpu, .is_loaded_by_program = true};
  const ImageKind kind = launcher::kind_of_image(image);
  if (kind == ImageKind::FatBinary) {
    module.own_fat_binary = std::move(image);
    module.fat_binary = module.own_fat_binary.data();
    return module;
  }
  if (kind == ImageKind::Cubin) {
    const unsigned architecture = launcher::architecture_of_cubin(image);
    module.cubins.emplace(architecture, std::move(image));
    return module;
  }
  for (int ordinal = 0; ordinal < cuda.visible().count(); ++ordinal) {
    const unsigned architecture =
        cuda.system().device(gpu.value_or(cuda.gpu(ordinal))).architecture;
    if (!module.cubins.contains(architecture)) {
      module.cubins[architecture] = options.compile(
          {reinterpret_cast<const char*>(image.data()), image.size()}, architecture);
    }
  }
  return module;
}

const isa::Listing& listing_of_loaded(Context& cuda, const Module& module) {
  const GpuId gpu = module.gpu.value_or(this_thread().gpu);
  explaining_failure("loading device code", [&] { cuda.modules().load(module, gpu); });
  return cuda.modules().listing(module, gpu);
}

}  // namespace

std::vector<std::byte> read_code_file(const char* path) {
  try {
    return read_bytes(&required(path));
  } catch (const InputError& error) {
    throw CallFailure(Status::FileNotFound, error.what());
  }
}

void explaining_failure(std::string_view what, const std::function<void()>& work) {
  try {
    work();
  } catch (const CallFailure& failure) {
    launcher::leave_note({"failed-call", fmt::format("{} failed: {}", what, failure.what())});
    throw;
  }
}

Module& load_code(Context& cuda, CodeSource source, JitOptions options, std::optional<GpuId> gpu) {
  require(source.image != nullptr || source.file != nullptr);
  if (options.lacking()) {
    cuda.unsupported(*options.lacking());
  }
  Registry& registry = Registry::of_process();
  Module* module = nullptr;
  explaining_failure("loading device code", [&] {
    module = &registry.add_module(module_from(cuda, checked_image(source), options, gpu));
  });
  try {
    if (gpu) {  // A library's code is only looked at when it is needed.
      listing_of_loaded(cuda, *module);
    }
  } catch (const CallFailure&) {
    registry.close(*module);
    throw;
  }
  return *module;
}

void unload_code(Context& cuda, Module* handle, bool is_library) {
  Module& module = Registry::of_process().resolve(handle);
  require(module.is_loaded_by_program && module.gpu.has_value() != is_library,
          Status::NotPermitted);
  Registry::of_process().close(module);
  cuda.modules().drop_closed();
}

const void* kernel_named(Context& cuda, Module* handle, const char* name) {
  Module& module = Registry::of_process().resolve(handle);
  require(std::ranges::count(listing_of_loaded(cuda, module).kernels,
                             std::string_view{&required(name)}, &isa::KernelListing::name) != 0,
          Status::NotFound);
  return Registry::of_process().name_kernel(module, name);
}

std::vector<const void*> kernels_in(Context& cuda, Module* handle) {
  Module& module = Registry::of_process().resolve(handle);
  std::vector<const void*> kernels;
  for (const isa::KernelListing& kernel : listing_of_loaded(cuda, module).kernels) {
    kernels.push_back(Registry::of_process().name_kernel(module, kernel.name));
  }
  return kernels;
}

Allocation variable_named(Context& cuda, Module* handle, const char* name, bool must_be_managed) {
  Module& module = Registry::of_process().resolve(handle);
  const auto& variables = listing_of_loaded(cuda, module).data.variables;
  const auto found =
      std::ranges::find(variables, std::string_view{&required(name)}, &isa::Variable::name);
  require(
      found != variables.end() && (!must_be_managed || found->kind == isa::Variable::Kind::Managed),
      Status::NotFound);
  return cuda.modules().variable(Registry::of_process().name_variable(module, name),
                                 module.gpu.value_or(this_thread().gpu));
}

}  // namespace weft::cuda
