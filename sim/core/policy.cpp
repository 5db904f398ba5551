#include "sim/core/policy.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/schema.h"
#include "sim/core/text.h"

namespace weft {
namespace {

std::vector<PolicyEntry>& registered_policies() {
  static std::vector<PolicyEntry> entries;
  return entries;
}

const PolicyEntry* find_policy(std::string_view kind, std::string_view name) {
  for (const PolicyEntry& entry : policy_catalog()) {
    if (entry.kind == kind && entry.name == name) {
      return &entry;
    }
  }
  return nullptr;
}

}  // namespace

const std::vector<PolicyEntry>& policy_catalog() { return registered_policies(); }

void register_policy(const PolicyEntry& entry, unsigned interface) {
  if (!admit_registration(entry.kind, entry.name, find_policy(entry.kind, entry.name) != nullptr,
                          interface)) {
    return;
  }
  std::vector<PolicyEntry>& entries = registered_policies();
  const auto later = std::find_if(entries.begin(), entries.end(), [&](const PolicyEntry& other) {
    return other.kind != entry.kind ? other.kind > entry.kind : other.name > entry.name;
  });
  entries.insert(later, entry);
}

void reject_answer(std::string_view kind, std::string_view problem) {
  throw InputError(fmt::format("the {} policy {}; mend it, or choose another", kind, problem));
}

void NamedPolicy::describe(Schema& schema, std::string_view key, const std::string& description) {
  std::vector<std::pair<std::string, std::string>> options;
  for (const PolicyEntry& entry : policy_catalog()) {
    if (entry.kind == kind_) {
      options.emplace_back(entry.name, entry.name);
    }
  }
  schema.choice(key, name_, options, description);
  for (const PolicyEntry& entry : policy_catalog()) {
    if (entry.kind == kind_ && entry.describe != nullptr) {
      entry.describe(schema, entry.name, params_[entry.name]);
    }
  }
}

std::unique_ptr<Policy> NamedPolicy::make_any() const {
  const PolicyEntry* entry = find_policy(kind_, name_);
  if (entry == nullptr) {
    throw InputError(fmt::format("there is no {} policy {}", kind_, in_quotes(name_)));
  }
  const auto params = params_.find(entry->name);
  return entry->make(params != params_.end() ? params->second : std::any{});
}

}  // namespace weft
