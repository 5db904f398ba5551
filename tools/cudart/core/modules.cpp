#include "tools/cudart/core/modules.h"

#include <algorithm>

#include "tools/cudart/core/status.h"
#include "tools/program/device_code.h"

namespace weft::cudart {

Function& Modules::function(const void* on_host, GpuId gpu) {
  if (const auto known = functions_.find({on_host, gpu}); known != functions_.end()) {
    return known->second;
  }
  const auto symbol = Registry::of_process().kernel(on_host);
  require(symbol.has_value(),
          on_host == nullptr ? Status::InvalidDeviceFunction : Status::InvalidResourceHandle);
  const isa::CompilerNotes& notes = load(*symbol->module, gpu);
  const isa::KernelListing& listing =
      library_.listing(symbol->module->name, driver_.device(gpu).architecture).kernel(symbol->name);
  const Bytes limit = kUsualSharedLimit - std::min(kUsualSharedLimit, Bytes{listing.shared_bytes});
  return functions_.emplace(std::pair{on_host, gpu}, Function{*symbol, gpu, listing, notes, limit})
      .first->second;
}

KernelId Modules::decode(Function& function) {
  if (!function.decoded) {
    function.decoded =
        driver_.load_kernel(function.gpu, function.symbol.module->name, function.symbol.name);
  }
  return *function.decoded;
}

Allocation Modules::variable(const void* on_host, GpuId gpu) {
  const auto symbol = Registry::of_process().variable(on_host);
  require(symbol.has_value(), Status::InvalidSymbol);
  load(*symbol->module, gpu);
  const std::string& module = symbol->module->name;
  const auto& variables = library_.listing(module, driver_.device(gpu).architecture).data.variables;
  require(std::ranges::count(variables, symbol->name, &isa::Variable::name) != 0,
          Status::InvalidSymbol);
  return driver_.variable(gpu, module, symbol->name);
}

const isa::CompilerNotes& Modules::load(const Module& module, GpuId gpu) {
  const unsigned architecture = driver_.device(gpu).architecture;
  const std::pair key{&module, architecture};
  if (const auto known = loaded_.find(key); known != loaded_.end()) {
    return known->second;
  }
  program::DeviceCode code;
  try {
    code = program::load_device_code(program::FatBinary::at(module.fat_binary), architecture);
  } catch (const InputError& error) {
    throw InputError(std::string{"cannot load the program's device code: "} + error.what());
  }
  library_.add(module.name, architecture, std::move(code.listing));
  for (const Module::ManagedVariable& managed : module.managed) {
    *managed.pointer = driver_.variable(gpu, module.name, managed.name).start.host_pointer();
    // Once it has a place, the program names it by that.
    Registry::of_process().add_variable(*managed.pointer, {&module, managed.name});
  }
  return loaded_.emplace(key, std::move(code.notes)).first->second;
}

void Modules::unload(GpuId gpu) {
  std::erase_if(functions_, [&](const auto& entry) { return entry.second.gpu == gpu; });
  driver_.unload_modules(gpu);
}

}  // namespace weft::cudart
