#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/memory/address.h"

namespace weft::cuda {

/// The device code of one source file, or what the program has loaded in one call.
struct Module {
  struct ManagedVariable {
    std::string name;
    void** pointer;  ///< Through which the host's code reaches it.
  };

  const void* fat_binary;
  std::string name;
  std::vector<ManagedVariable> managed{};

  std::optional<GpuId> gpu{};  ///< The only one that may use it, if it is a module of the driver's.
  bool is_loaded_by_program = false;
  // The program may free its own copy at once. Without a fat binary there are cubins.
  std::vector<std::byte> own_fat_binary{};
  std::map<unsigned, std::vector<std::byte>> cubins{};  ///< By their architectures.
  std::set<std::string> names{};  ///< The address of each stands for a kernel or a variable.
};

/// A kernel or a variable.
struct Symbol {
  const Module* module;
  std::string name;
};

/// What nvcc's start-up code announces. It comes before `main` or in `dlopen`, and needs no
/// machine.
class Registry {
 public:
  static Registry& of_process();

  Module& add_module(const void* fat_binary);
  /// It gets its name here.
  Module& add_module(Module module);
  /// Throws CallFailure unless it is open.
  Module& resolve(Module* handle);
  void close(Module& module);
  /// Comes at `dlclose`, but also at exit, when the program's destructors may still launch its
  /// kernels. So the module stays until its library is seen to be gone.
  void unregister(const Module& module);
  /// The modules whose libraries have been closed since the last call. Their symbols are gone.
  std::vector<const Module*> take_closed();
  /// `on_host` is what stands for it in the program's calls.
  void add_kernel(const void* on_host, Symbol symbol) { add(kernels_, on_host, std::move(symbol)); }
  void add_variable(const void* on_host, Symbol symbol) {
    add(variables_, on_host, std::move(symbol));
  }

  // These give a handle to what a program asks for by name.
  const void* name_kernel(Module& module, const std::string& name) {
    return add_named(kernels_, module, name);
  }
  const void* name_variable(Module& module, const std::string& name) {
    return add_named(variables_, module, name);
  }

  std::optional<Symbol> kernel(const void* on_host) { return find(kernels_, on_host); }
  std::optional<Symbol> variable(const void* on_host) { return find(variables_, on_host); }

 private:
  /// Several files may have one template's kernel. The last that is still there counts.
  using Symbols = std::multimap<const void*, Symbol>;

  void add(Symbols& symbols, const void* on_host, Symbol symbol);
  const void* add_named(Symbols& symbols, Module& module, const std::string& name);
  void forget(const Module& module);
  std::optional<Symbol> find(const Symbols& symbols, const void* on_host);

  void close_if(const std::function<bool(const Module&)>& is_closed);

  std::mutex mutex_;
  std::deque<Module> modules_;
  std::set<const Module*> open_;
  std::vector<const Module*> unregistered_;
  std::vector<const Module*> closed_;
  Symbols kernels_;
  Symbols variables_;
};

}  // namespace weft::cuda
