#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "boinc/install/app_info.hpp"

namespace mb {

/// One file to write or to remove.
struct FileChange {
  std::filesystem::path path;
  std::optional<std::string> contents;  ///< none removes the path, with all that is in it
  bool executable = false;
};

/// What an installation or its removal would do. BOINC can start after any first part of the changes.
struct Installation {
  std::vector<FileChange> changes;
  std::string remarks;  ///< lines for the volunteer
};

/// `programs` is the folder that holds multibeam. Throws InputError.
Installation plan_install(const Project& project, const std::filesystem::path& programs,
                          std::span<const DeviceInfo> devices, const Workload& workload);

/// Throws InputError, also if BOINC would then drop tasks that hold work, unless `force` is set.
Installation plan_uninstall(const Project& project, bool force);

/// New files get the owner of `project.folder`. Throws std::system_error.
void apply(const FileChange& change, const Project& project);

}  // namespace mb
