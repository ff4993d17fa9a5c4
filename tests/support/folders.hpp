#pragma once

#include <filesystem>

#include "bench/scratch_folder.hpp"

namespace mb::test {

/// Holds `multibeam` and `mbtool`.
std::filesystem::path build_folder();
std::filesystem::path source_folder();
/// The reference workunits. It may not exist.
std::filesystem::path workunits_folder();

using mb::ScratchFolder;

}  // namespace mb::test
