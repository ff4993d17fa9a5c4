#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace mb {

/// Throws InputError, naming the path and the cause, also if the file has more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Afterwards the file holds either all of `contents` or what it held before, whenever the process dies.
/// Safe against concurrent writers. Throws std::system_error, naming the path and the cause.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace mb
