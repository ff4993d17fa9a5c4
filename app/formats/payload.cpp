#include "formats/payload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "formats/text.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

constexpr std::size_t line_length = 64;
constexpr std::size_t max_lines = 1 << 21;
/// Real payloads lack up to two bytes, and the stock application decodes the end tag in their place.
constexpr std::array<std::uint8_t, 2> bytes_of_end_tag{0xDC, 0x43};

using Lines = std::vector<std::string_view>;

/// Without their line ends.
Lines lines_of(std::string_view text) {
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  if (static_cast<std::size_t>(std::ranges::count(text, line_end)) > max_lines) {
    throw InputError(fmt::format("the payload has more than {} lines", max_lines));
  }
  Lines lines = split_at(text, line_end);
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

/// The characters of a whole payload that was wrapped at another width, and otherwise nothing.
std::optional<std::string> unwrapped(Lines lines, std::size_t byte_count) {
  std::erase(lines, "");
  if (lines.empty() || lines[0].size() == line_length) return std::nullopt;
  std::string characters;
  for (const std::string_view& line : lines) {
    if (line.size() != lines[0].size() && &line != &lines.back()) return std::nullopt;
    characters += line;
  }
  const long excess = std::ssize(characters) / 4 * 3 - static_cast<long>(byte_count);
  return characters.size() % 4 == 0 && std::abs(excess) <= 2 ? std::optional(std::move(characters)) : std::nullopt;
}

std::string_view without_trailing_blanks(std::string_view line) {
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

/// Leaves the payload's own lines, without what an editor put round them.
void strip_layout(Lines& lines) {
  if (trimmed(lines.back()).empty()) lines.pop_back();
  if (!lines.empty() && trimmed(lines.front()).empty()) lines.erase(lines.begin());
  std::size_t longest = line_length;
  for (const std::string_view line : lines) longest = std::max(longest, without_trailing_blanks(line).size());
  const std::size_t indent = longest - line_length;
  for (std::string_view& line : lines) {
    if (!trimmed(line.substr(0, indent)).empty()) {
      throw InputError(fmt::format("the payload is damaged: it has a line of more than {} characters", line_length));
    }
    line = line.substr(std::min(indent, line.size()), line_length);
  }
}

/// An editor trims all lines or none, so a short line among untrimmed ones has lost something else.
void check_short_lines(const Lines& lines) {
  const auto last = lines.end() - 1;
  const auto cut = std::find_if(lines.begin(), last, [](std::string_view line) { return line.size() < line_length; });
  if (cut != last && std::any_of(lines.begin(), last, [](std::string_view line) { return line.ends_with(' '); })) {
    throw InputError(fmt::format("the payload is damaged: its line {} has {} characters instead of {}",
                                 cut - lines.begin() + 1, cut->size(), line_length));
  }
}

/// Only the `length` attribute can tell how many spaces the last line ended with.
std::size_t last_line_length(const Lines& lines, std::optional<std::size_t> length) {
  const auto whole_groups = [](std::size_t characters) { return (characters + 3) / 4 * 4; };
  if (!length) return whole_groups(lines.back().size());
  const long count = std::ssize(lines);
  const long full = line_length;
  const long visible = std::ssize(without_trailing_blanks(lines.back()));
  const long with_lf = static_cast<long>(*length) - (count + 1) - (count - 1) * full;
  const long with_crlf = with_lf - (count + 1);
  for (const long size : {with_lf, with_crlf}) {
    if (size >= std::max(visible, 1L) && size <= full && size % 4 == 0) return size;
  }
  if (std::abs(with_lf - std::ssize(lines.back())) < 4) return whole_groups(lines.back().size());
  throw InputError(fmt::format("the payload has {} lines or characters: its {} lines do not fit length={}",
                               with_lf > visible ? "lost" : "gained", count, *length));
}

/// The payload's characters without line ends, as they were before any editor saved the file.
std::string characters_of(std::string_view text, std::optional<std::size_t> length, std::size_t byte_count) {
  Lines lines = lines_of(text);
  if (auto characters = unwrapped(lines, byte_count)) return std::move(*characters);
  // A length that is right has nothing to tell.
  if (length == text.size()) length.reset();
  strip_layout(lines);
  if (lines.empty()) return {};
  check_short_lines(lines);
  std::string characters((lines.size() - 1) * line_length + last_line_length(lines, length), ' ');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::ranges::copy(without_trailing_blanks(lines[i]), characters.begin() + i * line_length);
  }
  return characters;
}

}  // namespace

std::vector<std::uint8_t> decode_payload(std::string_view text, std::optional<std::size_t> length,
                                         std::size_t byte_count) {
  const std::string characters = characters_of(text, length, byte_count);
  const auto stray = std::ranges::find_if(characters, [](char c) { return static_cast<std::uint8_t>(c - ' ') > 63; });
  if (stray != characters.end()) {
    throw InputError(fmt::format("the payload is damaged: its line {} holds the character 0x{:02x}",
                                 (stray - characters.begin()) / line_length + 1, static_cast<std::uint8_t>(*stray)));
  }
  const std::size_t groups = characters.size() / 4;
  if (3 * groups + bytes_of_end_tag.size() < byte_count) {
    throw InputError(
        fmt::format("the payload has lost lines or is cut short: it holds {} bytes, and <nsamples> needs {}",
                    3 * groups, byte_count));
  }

  std::vector<std::uint8_t> bytes(3 * groups + bytes_of_end_tag.size());
  for (std::size_t group = 0; group < groups; ++group) {
    const char* c = &characters[4 * group];
    const unsigned bits = (c[0] - ' ') | (c[1] - ' ') << 6 | (c[2] - ' ') << 12 | (c[3] - ' ') << 18;
    std::uint8_t* to = &bytes[3 * group];
    to[0] = bits;
    to[1] = bits >> 8;
    to[2] = bits >> 16;
  }
  std::ranges::copy(bytes_of_end_tag, bytes.begin() + 3 * groups);
  bytes.resize(byte_count);
  return bytes;
}

std::string encode_payload(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t groups_a_line = line_length / 4;
  const std::size_t groups = (bytes.size() + 2) / 3;
  const auto byte = [&](std::size_t i) -> unsigned { return i < bytes.size() ? bytes[i] : 0; };
  std::string text(1 + 4 * groups + (groups + groups_a_line - 1) / groups_a_line, '\n');
  for (std::size_t group = 0; group < groups; ++group) {
    const unsigned bits = byte(3 * group) | byte(3 * group + 1) << 8 | byte(3 * group + 2) << 16;
    char* to = &text[1 + 4 * group + group / groups_a_line];
    for (int i = 0; i < 4; ++i) to[i] = static_cast<char>(' ' + (bits >> 6 * i & 63));
  }
  return text;
}

}  // namespace mb
