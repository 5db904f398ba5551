// The tool that NVTX loads into a program, from NVTX_INJECTION64_PATH. It tells the machine of the
// program's ranges. The numbers and layouts here are those of NVTX's headers, versions 2 and 3.
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "tools/cuda/core/link/pending_marks.h"

namespace weft::cuda::nvtx {
namespace {

/// Both are the address of a name, which is kept for ever. The default domain is null.
using Domain = const std::string*;
using RegisteredText = const std::string*;

struct Attributes {
  enum MessageKind : std::int32_t { kNarrow = 1, kWide, kRegistered };

  std::array<std::byte, 32> unused;
  MessageKind kind;
  const void* message;
};

std::string text_of(const char* text) { return text != nullptr ? text : ""; }
std::string text_of(const wchar_t* text) {
  return text != nullptr ? boost::locale::conv::utf_to_utf<char>(text) : "";
}
std::string text_of(const Attributes* attributes) {
  if (attributes == nullptr || attributes->message == nullptr) {
    return "";
  }
  switch (attributes->kind) {
    case Attributes::kNarrow: return text_of(static_cast<const char*>(attributes->message));
    case Attributes::kWide: return text_of(static_cast<const wchar_t*>(attributes->message));
    case Attributes::kRegistered: return *static_cast<RegisteredText>(attributes->message);
    default: return "";
  }
}

/// Programs use ranges in their own destructors, so none of this is ever destroyed.
const std::string* kept(const std::string& text) {
  static std::mutex guard;
  static auto* const texts = new std::set<std::string>;
  const std::lock_guard lock(guard);
  return &*texts->insert(text).first;
}

/// The thread's open ranges, the innermost last.
std::vector<const std::string*>& stack_of(Domain domain) {
  using Stacks = std::map<Domain, std::vector<const std::string*>>;
  static std::mutex guard;
  static auto* const of_threads = new std::map<std::thread::id, Stacks>;
  const std::lock_guard lock(guard);
  return (*of_threads)[std::this_thread::get_id()][domain];
}

template <class Text>
const std::string* start_in(Domain /*domain*/, const Text* text) {
  const std::string* name = kept(text_of(text));
  note_mark(*name, true);
  return name;
}

void end_in(Domain /*domain*/, const std::string* name) {
  if (name != nullptr) {
    note_mark(*name, false);
  }
}

/// Returns the range's depth, as does `pop_in`.
template <class Text>
int push_in(Domain domain, const Text* text) {
  stack_of(domain).push_back(start_in(domain, text));
  return static_cast<int>(stack_of(domain).size()) - 1;
}

int pop_in(Domain domain) {
  std::vector<const std::string*>& stack = stack_of(domain);
  if (stack.empty()) {
    return -1;
  }
  end_in(domain, stack.back());
  stack.pop_back();
  return static_cast<int>(stack.size());
}

template <class Text>
const std::string* start(const Text* text) {
  return start_in(nullptr, text);
}
void end(const std::string* name) { end_in(nullptr, name); }
template <class Text>
int push(const Text* text) {
  return push_in(nullptr, text);
}
int pop() { return pop_in(nullptr); }
template <class Text>
Domain create_domain(const Text* name) {
  return kept(text_of(name));
}
template <class Text>
RegisteredText register_text(Domain /*domain*/, const Text* text) {
  return kept(text_of(text));
}

using Function = void (*)();
using Numbered = std::pair<unsigned, Function>;

Numbered numbered(unsigned number, auto* function) {
  return {number, reinterpret_cast<Function>(function)};
}

struct CallbackTables {
  std::size_t size;
  int (*table_of)(int module, Function*** slots, unsigned* count);
};

bool fill(const CallbackTables& tables, int module, std::initializer_list<Numbered> functions) {
  Function** slots = nullptr;
  unsigned count = 0;
  const bool has_module = tables.table_of(module, &slots, &count) != 0;
  for (const auto& [number, function] : functions) {
    if (has_module && number < count && slots[number] != nullptr) {
      *slots[number] = function;
    }
  }
  return has_module;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name.
extern "C" int InitializeInjectionNvtx2(const void* (*export_table)(std::uint32_t id)) {
  constexpr std::uint32_t kCallbacks = 1;
  constexpr int kCore = 1;
  constexpr int kDomains = 5;
  const auto& tables = *static_cast<const CallbackTables*>(export_table(kCallbacks));
  fill(tables, kDomains,
       {numbered(2, &start_in<Attributes>), numbered(3, &end_in), numbered(4, &push_in<Attributes>),
        numbered(5, &pop_in), numbered(10, &register_text<char>),
        numbered(11, &register_text<wchar_t>), numbered(12, &create_domain<char>),
        numbered(13, &create_domain<wchar_t>)});
  return static_cast<int>(
      fill(tables, kCore,
           {numbered(4, &start<Attributes>), numbered(5, &start<char>),
            numbered(6, &start<wchar_t>), numbered(7, &end), numbered(8, &push<Attributes>),
            numbered(9, &push<char>), numbered(10, &push<wchar_t>), numbered(11, &pop)}));
}

}  // namespace weft::cuda::nvtx
