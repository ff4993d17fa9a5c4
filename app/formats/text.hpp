#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mb {

inline constexpr std::string_view blanks = " \t\r\n";

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// Always at least one piece.
std::vector<std::string_view> split_at(std::string_view text, char separator);
/// With a space for each control character, so that it stays one line and cannot steer a terminal.
std::string printable(std::string_view text);
/// At most `bytes` of its start, not cut within a UTF-8 character.
std::string_view shortened(std::string_view text, std::size_t bytes);
/// Printable, shortened and in quotes, for a message.
std::string excerpt(std::string_view text);

/// Nothing unless all of `text` is one number that fits T. It is the same in every locale.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace mb
