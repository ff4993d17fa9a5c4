#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace mb {

/// Throws InputError for paths that could not be written, or that must not be: a workunit's or result's name, as when a
/// shell pattern follows the option, and one path given twice. Call it before long work. Empty paths are passed over.
void check_outputs(std::initializer_list<std::filesystem::path> paths);

/// "-" is standard output.
void write_output(const std::filesystem::path& path, std::string_view contents);

}  // namespace mb
