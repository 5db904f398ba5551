#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace weft::cudart {

/// The device code of one source file.
struct Module {
  struct ManagedVariable {
    std::string name;
    void** pointer;  ///< Through which the host's code reaches it.
  };

  const void* fat_binary;
  std::string name;
  std::vector<ManagedVariable> managed{};
};

/// A kernel or a variable.
struct Symbol {
  const Module* module;
  std::string name;
};

/// What nvcc's start-up code announces. It comes before `main`, and needs no machine.
class Registry {
 public:
  static Registry& of_process();

  Module& add_module(const void* fat_binary);
  /// `on_host` is what stands for it in the program's calls.
  void add_kernel(const void* on_host, Symbol symbol) { add(kernels_, on_host, std::move(symbol)); }
  void add_variable(const void* on_host, Symbol symbol) {
    add(variables_, on_host, std::move(symbol));
  }

  std::optional<Symbol> kernel(const void* on_host) { return find(kernels_, on_host); }
  std::optional<Symbol> variable(const void* on_host) { return find(variables_, on_host); }

 private:
  using Symbols = std::map<const void*, Symbol>;

  void add(Symbols& symbols, const void* on_host, Symbol symbol);
  std::optional<Symbol> find(const Symbols& symbols, const void* on_host);

  std::mutex mutex_;
  std::deque<Module> modules_;
  Symbols kernels_;
  Symbols variables_;
};

}  // namespace weft::cudart
