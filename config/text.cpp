#include "config/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cctype>

#include "formats/files.hpp"
#include "science/parameters.hpp"

namespace mb {
namespace {

constexpr std::uintmax_t max_settings_bytes = 1 << 16;

void replace_all(std::string& text, std::initializer_list<std::string_view> patterns, std::string_view plain) {
  for (const std::string_view pattern : patterns) {
    for (auto at = text.find(pattern); at != std::string::npos; at = text.find(pattern, at)) {
      text.replace(at, pattern.size(), plain);
    }
  }
}

std::string from_utf16(std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return bytes;
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left < 2 ? text : bytes;
}

}  // namespace

std::string read_settings_text(const std::filesystem::path& path) {
  std::string text = read_file(path, max_settings_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(std::move(text));
  if (text.find('\0') != std::string::npos) throw InputError(path.string() + ": not plain text; save it as UTF-8");
  replace_all(text, {"\uFEFF"}, "");
  return text;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string with_plain_dashes(std::string word) {
  replace_all(word, {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"}, "-");
  if (word.starts_with('\x96') || word.starts_with('\x97')) word[0] = '-';  // Notepad's "ANSI"
  return word;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::string& line : split(text, "\r\n")) {
    line.resize(std::min(line.size(), line.find('#')));
    replace_all(line, {"\u00A0", "\u202F", "\u2009", "\u200B", "\u3000"}, " ");
    for (std::string& word : split(line, " \t\v\f\x1A\xA0")) words.push_back(with_plain_dashes(std::move(word)));
  }
  return words;
}

std::vector<std::filesystem::path> text_files_in(const std::filesystem::path& folder, std::string_view prefix) {
  std::vector<std::filesystem::path> files;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    std::string name = entry.path().filename();
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (name.starts_with(prefix) && name.ends_with(".txt")) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace mb
