// Small text helpers that the readers and error messages share.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The pieces between separators, trimmed. Empty pieces are kept, so indices stay line numbers.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The pieces between runs of white space.
std::vector<std::string_view> words(std::string_view text);

/// A user's text made safe for a one-line message: in quotes, shortened, without control codes.
std::string in_quotes(std::string_view text);

/// "did you mean 'x'?" if one of `known` is close to `word`, else a list of all of them.
std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// The place of `word` among `known`, in any case. Throws InputError, with a suggestion.
std::size_t index_among(const std::vector<std::string>& known, std::string_view word);

std::string to_hex(std::span<const std::byte> bytes);
/// Reads pairs of hex digits, with or without 0x, spaces or colons. Throws InputError.
std::vector<std::byte> from_hex(std::string_view text);

}  // namespace weft
