#pragma once

#include <span>
#include <string>
#include <string_view>

#include "boinc/install/project.hpp"
#include "opencl/devices.hpp"

namespace mb {

/// The application's file in the project folder.
inline constexpr std::string_view installed_name = "multibeam";

/// The work to ask BOINC for.
struct Workload {
  int tasks_per_gpu = 0;   ///< 0 leaves it to the card's memory
  bool cpu_tasks = false;  ///< also where there is a GPU
  int cpu_threads = 1;
};

/// `old`, which may be empty, with Multibeam in the place of its setiathome_v8 versions: one for each type of GPU
/// among the devices, and one for each kind of task that is queued.
pugi::xml_document app_info_with_multibeam(const pugi::xml_document& old, const Project& project,
                                           std::span<const DeviceInfo> devices, const Workload& workload);

/// `present` with the setiathome_v8 versions of `original` in the place of its own. Empty if the project's own
/// applications are then all that remains.
pugi::xml_document app_info_without_multibeam(const pugi::xml_document& present, const pugi::xml_document& original);

bool runs_multibeam(const pugi::xml_document& app_info);
bool has_version_for(const pugi::xml_document& app_info, const VersionKey& task);

/// As the client reads it.
std::string format_app_info(const pugi::xml_document& app_info);
/// One line for each setiathome_v8 version.
std::string describe_versions(const pugi::xml_document& app_info);

}  // namespace mb
