#include "tools/cudart/core/registry.h"

namespace weft::cudart {

Registry& Registry::of_process() {
  static auto* const registry = new Registry;  // Calls may come from the program's destructors.
  return *registry;
}

Module& Registry::add_module(const void* fat_binary) {
  const std::scoped_lock lock(mutex_);
  return modules_.emplace_back(Module{fat_binary, "module" + std::to_string(modules_.size())});
}

void Registry::add(Symbols& symbols, const void* on_host, Symbol symbol) {
  const std::scoped_lock lock(mutex_);
  symbols.insert_or_assign(on_host, std::move(symbol));
}

std::optional<Symbol> Registry::find(const Symbols& symbols, const void* on_host) {
  const std::scoped_lock lock(mutex_);
  const auto found = symbols.find(on_host);
  return found == symbols.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace weft::cudart
