#pragma once

#include <filesystem>

#include "recordings/recording.hpp"

namespace mb {

/// WAV or RF64, with I in the left channel and Q in the right. Throws InputError.
Source open_wav(const std::filesystem::path& path);

}  // namespace mb
