#include "config/user_folders.hpp"

#include <cstdlib>

namespace mb {
namespace {

std::filesystem::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
  if (const auto folder = folder_in(variable); !folder.empty()) return folder / "multibeam";
  const auto home = folder_in("HOME");
  return home.empty() ? home : home / under_home / "multibeam";
}

}  // namespace

std::filesystem::path user_config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path user_cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

}  // namespace mb
