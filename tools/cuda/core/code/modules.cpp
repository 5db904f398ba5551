#include "tools/cuda/core/code/modules.h"

#include <algorithm>

#include "tools/cuda/core/base/status.h"
#include "tools/cuda/launcher/device_code.h"

namespace weft::cuda {
namespace {

std::vector<std::byte> code_of(const Module& module, unsigned architecture) {
  try {
    return module.fat_binary != nullptr
               ? launcher::cubin_for(launcher::FatBinary::at(module.fat_binary), architecture)
               : launcher::cubin_for(module.cubins, architecture);
  } catch (const launcher::NoCodeForGpu& mismatch) {
    // A library may only be asking whether it has code for this GPU. A failed launch is reported.
    throw CallFailure(Status::NoKernelImageForDevice, mismatch.what());
  } catch (const InputError& error) {
    throw InputError(std::string{"cannot load the program's device code: "} + error.what());
  }
}

}  // namespace

Function& Modules::function(const void* on_host, GpuId gpu) {
  drop_closed();
  if (const auto known = functions_.find({on_host, gpu}); known != functions_.end()) {
    return known->second;
  }
  const auto symbol = Registry::of_process().kernel(on_host);
  if (!symbol) {
    throw CallFailure(
        on_host == nullptr ? Status::InvalidDeviceFunction : Status::InvalidResourceHandle,
        "it is no __global__ function of the program, or of a library that is open");
  }
  if (symbol->module->gpu.value_or(gpu) != gpu) {
    throw CallFailure(Status::InvalidResourceHandle, "its module was loaded for another GPU");
  }
  const isa::CompilerNotes& notes = load(*symbol->module, gpu);
  const isa::KernelListing& listing = this->listing(*symbol->module, gpu).kernel(symbol->name);
  const Bytes limit = kUsualSharedLimit - std::min(kUsualSharedLimit, Bytes{listing.shared_bytes});
  Function found{*symbol, gpu, listing, notes, limit};
  if (const auto needs = notes.clusters.find(listing.name); needs != notes.clusters.end()) {
    found.clusters = needs->second;
  }
  return functions_.emplace(std::pair{on_host, gpu}, found).first->second;
}

unsigned Modules::barriers_of(const Function& function) {
  if (!function.barriers) {
    function.barriers =
        driver_.barriers_of(function.symbol.module->name, driver_.device(function.gpu).architecture,
                            function.symbol.name);
  }
  return *function.barriers;
}

KernelId Modules::decode(Function& function) {
  if (!function.decoded) {
    function.decoded =
        driver_.load_kernel(function.gpu, function.symbol.module->name, function.symbol.name);
  }
  return *function.decoded;
}

Allocation Modules::variable(const void* on_host, GpuId gpu) {
  drop_closed();
  const auto symbol = Registry::of_process().variable(on_host);
  require(symbol.has_value(), Status::InvalidSymbol);
  const auto& variables = listing(*symbol->module, gpu).data.variables;
  require(std::ranges::count(variables, symbol->name, &isa::Variable::name) != 0,
          Status::InvalidSymbol);
  return driver_.variable(gpu, symbol->module->name, symbol->name);
}

const isa::CompilerNotes& Modules::load(const Module& module, GpuId gpu) {
  const unsigned architecture = driver_.device(gpu).architecture;
  const std::pair key{&module, architecture};
  if (const auto known = loaded_.find(key); known != loaded_.end()) {
    return known->second.notes;
  }
  std::vector<std::byte> cubin = code_of(module, architecture);
  isa::CompilerNotes notes = isa::compiler_notes(cubin);
  isa::Listing outline = driver_.load_code(module.name, architecture, std::move(cubin));
  for (const Module::ManagedVariable& managed : module.managed) {
    *managed.pointer = driver_.variable(gpu, module.name, managed.name).start.host_pointer();
    // Once it has a place, the program names it by that.
    Registry::of_process().add_variable(*managed.pointer, {&module, managed.name});
  }
  return loaded_.emplace(key, Loaded{std::move(notes), std::move(outline)}).first->second.notes;
}

const isa::Listing& Modules::listing(const Module& module, GpuId gpu) {
  load(module, gpu);
  return loaded_.at({&module, driver_.device(gpu).architecture}).outline;
}

void Modules::drop_closed() {
  for (const Module* module : Registry::of_process().take_closed()) {
    std::erase_if(functions_,
                  [&](const auto& entry) { return entry.second.symbol.module == module; });
    std::erase_if(loaded_, [&](const auto& entry) { return entry.first.first == module; });
    closed_.push_back(module->name);
  }
  if (!closed_.empty() && streams_.are_all_done()) {
    for (const std::string& module : std::exchange(closed_, {})) {
      driver_.free_variables(module);
    }
  }
}

void Modules::unload(GpuId gpu) {
  std::erase_if(functions_, [&](const auto& entry) { return entry.second.gpu == gpu; });
  driver_.unload_modules(gpu);
}

}  // namespace weft::cuda
