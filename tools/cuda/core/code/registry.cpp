#include "tools/cuda/core/code/registry.h"

#include <utility>

#include "tools/cuda/core/base/own_pages.h"
#include "tools/cuda/core/base/status.h"

namespace weft::cuda {

Registry& Registry::of_process() {
  static auto* const registry = new Registry;  // Calls may come from the program's destructors.
  return *registry;
}

Module& Registry::add_module(const void* fat_binary) {
  {
    const std::scoped_lock lock(mutex_);
    // A new library may lie where a closed one did.
    close_if([](const Module&) { return true; });
  }
  return add_module(Module{fat_binary, {}});
}

Module& Registry::add_module(Module module) {
  const std::scoped_lock lock(mutex_);
  module.name = "module" + std::to_string(modules_.size());
  open_.insert(&modules_.emplace_back(std::move(module)));
  return modules_.back();
}

Module& Registry::resolve(Module* handle) {
  const std::scoped_lock lock(mutex_);
  require(open_.contains(handle), Status::InvalidResourceHandle);
  return *handle;
}

void Registry::close(Module& module) {
  const std::scoped_lock lock(mutex_);
  forget(module);
  module.own_fat_binary = std::vector<std::byte>{};
  module.cubins.clear();
}

void Registry::unregister(const Module& module) {
  const std::scoped_lock lock(mutex_);
  unregistered_.push_back(&module);
}

std::vector<const Module*> Registry::take_closed() {
  const std::scoped_lock lock(mutex_);
  close_if([](const Module& module) { return !is_mapped({Address::of(module.fat_binary), 1_B}); });
  return std::exchange(closed_, {});
}

void Registry::close_if(const std::function<bool(const Module&)>& is_closed) {
  std::erase_if(unregistered_, [&](const Module* module) {
    if (!is_closed(*module)) {
      return false;
    }
    forget(*module);
    return true;
  });
}

void Registry::forget(const Module& module) {
  for (Symbols* symbols : {&kernels_, &variables_}) {
    std::erase_if(*symbols, [&](const auto& entry) { return entry.second.module == &module; });
  }
  open_.erase(&module);
  closed_.push_back(&module);
}

const void* Registry::add_named(Symbols& symbols, Module& module, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = module.names.insert(name);
  if (is_new) {
    symbols.emplace(&*place, Symbol{&module, name});
  }
  return &*place;
}

void Registry::add(Symbols& symbols, const void* on_host, Symbol symbol) {
  const std::scoped_lock lock(mutex_);
  symbols.emplace(on_host, std::move(symbol));
}

std::optional<Symbol> Registry::find(const Symbols& symbols, const void* on_host) {
  const std::scoped_lock lock(mutex_);
  const auto [first, end] = symbols.equal_range(on_host);
  return first == end ? std::nullopt : std::optional{std::prev(end)->second};
}

}  // namespace weft::cuda
