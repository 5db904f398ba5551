#include "sim/config/yaml_reader.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <boost/algorithm/string/replace.hpp>

#include "sim/core/text.h"

namespace weft {
namespace {

constexpr Bytes kLargestConfig = 1_MiB;
// Aliases let a small file expand without bound, or contain itself.
constexpr unsigned kDeepestNesting = 8;
constexpr unsigned kMostKeys = 10'000;
constexpr std::size_t kLongestKey = 256;
constexpr std::size_t kLongestText = 4096;

std::string too_large() {
  return fmt::format("a config may have {} keys, nested {} deep; use fewer", kMostKeys,
                     kDeepestNesting);
}

/// For each line, the comment that ends it.
std::vector<std::string_view> remarks_in(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  for (std::string_view& line : lines) {
    const std::size_t comment = line.find(" # ");
    line = comment == std::string_view::npos ? "" : trim(line.substr(comment + 2, kLongestText));
  }
  return lines;
}

class Flattener {
 public:
  Flattener(Path file, std::string_view text)
      : file_(std::move(file)), remarks_(remarks_in(text)) {}

  Settings flatten(const YAML::Node& map, const std::string& prefix, unsigned depth) {
    Settings inherited;
    Settings own;
    for (const auto& entry : map) {
      const Setting setting = setting_at(entry.first, prefix);
      count(setting, depth);
      if (entry.first.Scalar() == "<<" && entry.second.IsMap()) {
        inherited.set_all(flatten(entry.second, prefix, depth + 1));
      } else {
        add_unique(own, expand(setting, entry.second, depth));
      }
    }
    inherited.set_all(own);
    return inherited;
  }

 private:
  void count(const Setting& setting, unsigned depth) {
    if (depth > kDeepestNesting || ++keys_ > kMostKeys) {
      throw setting.error(too_large());
    }
    if (setting.key.size() > kLongestKey) {
      throw InputError(fmt::format("{}: the key {} is longer than {} characters; shorten it",
                                   setting.origin.text(), in_quotes(setting.key), kLongestKey));
    }
  }

  [[nodiscard]] Setting setting_at(const YAML::Node& key, const std::string& prefix) const {
    const int line = key.Mark().line;
    const auto index = static_cast<std::size_t>(line);
    const std::string_view remark = index < remarks_.size() ? remarks_[index] : "";
    return {prefix + key.Scalar(), {}, {file_, line + 1}, std::string(remark)};
  }

  Settings expand(Setting setting, const YAML::Node& value, unsigned depth) {
    if (value.IsMap() && value.size() != 0) {
      return flatten(value, setting.key + ".", depth + 1);
    }
    setting.is_list = value.IsSequence();
    if (value.IsScalar()) {
      if (value.Scalar().size() > kLongestText) {
        throw setting.error(
            fmt::format("the value is longer than {} characters; shorten it", kLongestText));
      }
      setting.value = value.Scalar();
    }
    Settings expanded;
    expanded.set(setting);
    for (std::size_t index = 0; setting.is_list && index < value.size(); ++index) {
      const Setting item{
          fmt::format("{}.{}", setting.key, index), {}, {file_, value[index].Mark().line + 1}, {}};
      count(item, depth + 1);
      expanded.set_all(expand(item, value[index], depth + 1));
    }
    return expanded;
  }

  static void add_unique(Settings& settings, const Settings& more) {
    for (const Setting& setting : more.all()) {
      if (const Setting* first = settings.find(setting.key)) {
        throw setting.error(
            fmt::format("already set on line {}; remove one of the two", first->origin.line));
      }
      settings.set(setting);
    }
  }

  Path file_;
  std::vector<std::string_view> remarks_;
  unsigned keys_ = 0;
};

/// Text from web pages has no-break spaces, and old Mac editors end lines with a bare CR.
std::string with_plain_spacing(std::string text) {
  boost::replace_all(text, "\u00a0", " ");
  boost::replace_all(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

std::string_view remedy_for(std::string_view invalid_yaml) {
  if (invalid_yaml.find("```") != std::string_view::npos) {
    return "; remove the ``` lines, which are Markdown's";
  }
  return invalid_yaml.find("\n\t") != std::string_view::npos ? "; indent with spaces, not tabs"
                                                             : "";
}

YAML::Node parse_yaml(const Path& file, const std::string& text) {
  try {
    auto documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw YAML::Exception(documents[1].Mark(), "a second document starts here; keep one a file");
    }
    return documents.empty() ? YAML::Node{} : documents.front();
  } catch (const YAML::Exception& error) {
    // That is what yaml-cpp says once it has nested too deeply.
    if (error.msg == YAML::ErrorMsg::BAD_FILE) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), error.mark.line + 1, too_large()));
    }
    throw InputError(fmt::format("{}:{}: not valid YAML: {}{}", file.string(), error.mark.line + 1,
                                 error.msg, remedy_for(text)));
  }
}

}  // namespace

Settings read_yaml(const Path& file, const std::string& section) {
  const std::string text = with_plain_spacing(read_text(file, kLargestConfig));
  const YAML::Node root = parse_yaml(file, text);
  if (!root.IsMap()) {
    throw InputError(fmt::format("{}:1: the file has no settings; write them as 'key: value' lines",
                                 file.string()));
  }
  const std::string prefix = section.empty() ? "" : section + ".";
  Settings settings = Flattener(file, text).flatten(root, prefix, 1);
  const auto version = settings.take(prefix + "version");
  if (version && version->value != std::to_string(kConfigVersion)) {
    throw version->error(
        fmt::format("this weftsim reads config version {}, not {}; upgrade weftsim", kConfigVersion,
                    in_quotes(version->value.value_or(""))));
  }
  return settings;
}

}  // namespace weft
