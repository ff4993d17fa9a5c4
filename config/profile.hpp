#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "opencl/devices.hpp"

namespace mb {

/// The switches that `mbtool tune` found best. They hold for one device, driver and version of the application.
struct Profile {
  std::string device;
  std::string driver;
  std::string application;  ///< its version
  std::string switches;     ///< such as "-sbs 512 -tt 60"

  bool operator==(const Profile&) const = default;
};

/// For this device, its driver and this version of the application.
Profile make_profile(const DeviceInfo& device, std::string_view switches);

std::string format_profile(const Profile& profile);
/// Throws InputError.
Profile parse_profile(std::string_view text);

/// Writes the profile into the folder, which it makes if need be, and returns the file's path.
/// The application looks in its working directory, in BOINC's project folder and in `user_config_folder()`.
/// Throws std::system_error.
std::filesystem::path save_profile(const Profile& profile, const std::filesystem::path& folder);

/// The folder's profiles, for whatever devices.
std::vector<std::filesystem::path> profiles_in(const std::filesystem::path& folder);

}  // namespace mb
