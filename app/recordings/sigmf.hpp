#pragma once

#include <filesystem>

#include "recordings/recording.hpp"

namespace mb {

/// `path` is the .sigmf-meta file, the .sigmf-data file, or their name without an extension. Throws InputError.
Source open_sigmf(const std::filesystem::path& path);

}  // namespace mb
