#include "tools/cuda/core/code/registry.h"

#include <utility>

#include "tools/cuda/core/base/own_pages.h"

namespace weft::cuda {

Registry& Registry::of_process() {
  static auto* const registry = new Registry;  // Calls may come from the program's destructors.
  return *registry;
}

Module& Registry::add_module(const void* fat_binary) {
  const std::scoped_lock lock(mutex_);
  // A new library may lie where a closed one did.
  close_if([](const Module&) { return true; });
  return modules_.emplace_back(Module{fat_binary, "module" + std::to_string(modules_.size())});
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
    for (Symbols* symbols : {&kernels_, &variables_}) {
      std::erase_if(*symbols, [&](const auto& entry) { return entry.second.module == module; });
    }
    closed_.push_back(module);
    return true;
  });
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
