#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace mb {

inline constexpr std::string_view boinc_app_name = "setiathome_v8";

/// The client drops a task at its start unless some app version has all of these.
struct VersionKey {
  std::string app;
  std::string platform;  ///< empty for the client's own
  int number = 0;
  std::string plan_class;

  bool operator==(const VersionKey&) const = default;
};

/// Of an app_version element.
VersionKey key_of(const pugi::xml_node& version);

struct QueuedTask {
  VersionKey version;
  bool holds_work = false;  ///< it has started, or its result is not yet reported
};

/// One project in a BOINC data directory.
struct Project {
  std::filesystem::path folder;
  std::string url;
  pugi::xml_document state;  ///< its elements of client_state.xml
  std::vector<QueuedTask> tasks;
};

/// The project that serves our workunits, or the one whose URL or folder is `name`.
/// An empty `boinc_folder` stands for the usual places. Throws InputError.
Project find_project(std::filesystem::path boinc_folder, const std::string& name = "");

/// Throws InputError, which names the file and the line.
pugi::xml_document parse_boinc_xml(const std::string& text, const std::filesystem::path& file);

}  // namespace mb
