#pragma once

#include <filesystem>

namespace mb {

/// For tuned profiles: ~/.config/multibeam, or as XDG_CONFIG_HOME says. Empty if the user has no home.
std::filesystem::path user_config_folder();
/// For compiled kernels and locks: ~/.cache/multibeam, or as XDG_CACHE_HOME says. Empty if the user has no home.
std::filesystem::path user_cache_folder();

}  // namespace mb
