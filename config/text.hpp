#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mb {

/// A settings file in UTF-8, however Notepad saved it. Throws InputError.
std::string read_settings_text(const std::filesystem::path& path);

/// The pieces between separators, without empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// The words of text that was typed or pasted: typographic dashes and spaces become plain, and # starts a comment.
std::vector<std::string> words_of(std::string_view text);

/// The word with hyphens for its typographic dashes.
std::string with_plain_dashes(std::string word);

/// The folder's files named PREFIX*.txt, in either case, sorted.
std::vector<std::filesystem::path> text_files_in(const std::filesystem::path& folder, std::string_view prefix);

}  // namespace mb
