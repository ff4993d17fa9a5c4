#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "config/choices.hpp"
#include "opencl/devices.hpp"

namespace mb {

/// Where settings files are looked for, in this order. An empty path is passed over.
struct SettingsFolders {
  std::filesystem::path working = ".";
  std::filesystem::path project;
  std::filesystem::path user;  ///< for tuned profiles only
  /// Follows BOINC's soft links.
  std::function<std::filesystem::path(const std::filesystem::path&)> resolve = std::identity();
};

/// The command line's choices, then those of every mb_cmdline*.txt in the first folder that has one.
Choices with_settings_files(Choices command_line, const SettingsFolders& folders);

/// The choices of the device's tuned profile, then `general`, then those of its section in the per-device file.
/// `number` counts among its vendor's GPUs.
Choices with_device_files(const Choices& general, const DeviceInfo& device, int number, const SettingsFolders& folders);

/// The choices of <deviceNUMBER> in the text of a per-device file.
Choices parse_device_section(std::string_view text, int number, std::string_view source);

}  // namespace mb
