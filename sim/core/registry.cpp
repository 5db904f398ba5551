#include "sim/core/registry.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/plugins.h"
#include "sim/core/text.h"

namespace weft {
namespace {

std::vector<ExtensionEntry>& registered_extensions() {
  static std::vector<ExtensionEntry> entries;
  return entries;
}

std::string advice_on(std::string_view text, std::string_view kind,
                      const std::vector<std::string>& known) {
  for (const std::string_view word : split(text, ',')) {
    const std::string name = lower_case(trim(word));
    const auto entry = std::ranges::find(registered_extensions(), name, &ExtensionEntry::name);
    if (entry != registered_extensions().end() && std::ranges::count(known, name) == 0) {
      return fmt::format(" (this {} does not fit here; 'weftsim describe {}' says where it does)",
                         entry->kind, name);
    }
  }
  return fmt::format(" (a plug-in's {} needs --plugin)", kind);
}

}  // namespace

const std::vector<ExtensionEntry>& extension_catalog() { return registered_extensions(); }

void register_extension(const ExtensionEntry& entry, unsigned interface) {
  if (!admit_interface(interface)) {
    return;
  }
  const auto key_of = [](const ExtensionEntry& one) {
    return std::tuple{one.family, one.kind, one.name};
  };
  std::vector<ExtensionEntry>& entries = registered_extensions();
  const auto place = std::ranges::lower_bound(entries, key_of(entry), {}, key_of);
  if (admit_name(entry.kind, entry.name,
                 place != entries.end() && key_of(*place) == key_of(entry))) {
    entries.insert(place, entry);
  }
}

ExtensionChoice::ExtensionChoice(std::string_view kind, unsigned position, std::string name)
    : kind_(kind), position_(position), takes_many_(false), names_{std::move(name)} {}

ExtensionChoice::ExtensionChoice(std::string_view kind, unsigned position)
    : kind_(kind), position_(position), takes_many_(true) {
  for (const ExtensionEntry* entry : candidates()) {
    if (entry->is_default) {
      names_.emplace_back(entry->name);
    }
  }
}

void ExtensionChoice::describe(Schema& schema, std::string_view key,
                               const std::string& description) {
  std::vector<std::string> known;
  std::vector<std::pair<std::string, std::string>> options;
  for (const ExtensionEntry* entry : candidates()) {
    known.emplace_back(entry->name);
    options.emplace_back(entry->name, entry->name);
  }
  takes_many_ ? schema.names(key, names_, known, description)
              : schema.choice(key, names_.front(), options, description);
  schema.advise(
      [kind = kind_, known](std::string_view text) { return advice_on(text, kind, known); });
  for (const ExtensionEntry* entry : candidates()) {
    if (entry->describe != nullptr) {
      entry->describe(schema, entry->name, params_[entry->name]);
    }
  }
}

std::unique_ptr<Extension> ExtensionChoice::make_named(const std::string& name,
                                                       const std::any& surroundings) const {
  for (const ExtensionEntry* entry : candidates()) {
    if (entry->name == name) {
      const auto params = params_.find(entry->name);
      return entry->make(params != params_.end() ? params->second : std::any{}, surroundings);
    }
  }
  throw InputError(fmt::format("there is no {} {}", kind_, in_quotes(name)));
}

std::vector<const ExtensionEntry*> ExtensionChoice::candidates() const {
  std::vector<const ExtensionEntry*> found;
  for (const ExtensionEntry& entry : extension_catalog()) {
    if (entry.kind == kind_ && (entry.fits & position_) != 0) {
      found.push_back(&entry);
    }
  }
  return found;
}

}  // namespace weft
