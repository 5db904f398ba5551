#include "sim/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "sim/core/error.h"

namespace weft {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n";

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(kWhiteSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
  }
  return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size()))) {
    found.push_back(text.substr(0, text.find_first_of(kWhiteSpace)));
  }
  return found;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  std::string shown(text.substr(0, kLongest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > kLongest ? "..." : "");
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  const std::string lower = lower_case(word.substr(0, 64));
  const auto distance = [&](const std::string& name) { return edit_distance(lower, name); };
  const auto nearest = std::min_element(
      known.begin(), known.end(), [&](auto& a, auto& b) { return distance(a) < distance(b); });
  if (nearest != known.end() && distance(*nearest) <= (nearest->size() + 2) / 3) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return fmt::format("choose from: {}", fmt::join(known, ", "));
}

std::size_t index_among(const std::vector<std::string>& known, std::string_view word) {
  const auto found = std::find(known.begin(), known.end(), lower_case(trim(word)));
  if (found == known.end()) {
    throw InputError(fmt::format("{} is not a choice; {}", in_quotes(word), suggest(word, known)));
  }
  return static_cast<std::size_t>(found - known.begin());
}

std::string to_hex(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte byte : bytes) {
    text += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
  }
  return text;
}

std::vector<std::byte> from_hex(std::string_view text) {
  std::string digits = lower_case(trim(text));
  if (digits.starts_with("0x")) {
    digits.erase(0, 2);
  }
  std::erase_if(digits, [](char c) { return c == ' ' || c == ':' || c == '_'; });
  if (const auto bad = digits.find_first_not_of("0123456789abcdef"); bad != std::string::npos) {
    throw InputError(
        fmt::format("{} is not a hex digit; use 0-9 and a-f", in_quotes(digits.substr(bad, 1))));
  }
  if (digits.size() % 2 != 0) {
    throw InputError(
        fmt::format("{} hex digits are not whole bytes; write two digits a byte", digits.size()));
  }
  std::vector<std::byte> bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::byte>(std::stoi(digits.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

}  // namespace weft
