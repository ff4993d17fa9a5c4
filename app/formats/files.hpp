#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "science/parameters.hpp"

namespace mb {

/// Throws InputError, naming the path and the cause, also if the file has more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// `parse` of the file's contents. Every InputError's message starts with the path.
template <class Parse>
auto parse_file(const std::filesystem::path& path, std::uintmax_t max_bytes, Parse parse) {
  const std::string text = read_file(path, max_bytes);
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

/// Afterwards the file holds either all of `contents` or what it held before, whenever the process dies.
/// Safe against concurrent writers. Throws std::system_error, naming the path and the cause.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace mb
