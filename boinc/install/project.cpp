#include "boinc/install/project.hpp"

#include <fmt/format.h>
#include <url.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "formats/files.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;

using Projects = std::map<std::string, Project>;  // by the folder's name

constexpr std::uintmax_t max_state_bytes = 512 << 20;

std::string folder_name(std::string url) {
  std::array<char, 1024> name{};
  url.resize(std::min<std::size_t>(url.size(), 256));
  if (!url.empty()) escape_project_url(url.data(), name.data());
  return name.data();
}

// Tasks' stderr is in there unescaped.
std::string without_stderr(std::string_view text) {
  std::string rest;
  for (auto start = text.find("<stderr_out>"); start != std::string::npos; start = text.find("<stderr_out>")) {
    const auto end = text.find("</stderr_out>", start);
    if (end == std::string::npos) break;
    rest += text.substr(0, start);
    text.remove_prefix(end + std::string_view("</stderr_out>").size());
  }
  return rest.append(text);
}

void list_tasks(Project& project, const std::set<std::string>& started) {
  constexpr int uploading = 4;
  std::map<std::string, std::string> app_by_workunit;
  for (const pugi::xml_node& workunit : project.state.children("workunit")) {
    app_by_workunit[workunit.child_value("name")] = workunit.child_value("app_name");
  }
  for (const pugi::xml_node& result : project.state.children("result")) {
    VersionKey version = key_of(result);
    version.app = app_by_workunit[result.child_value("wu_name")];
    const int state = result.child("state").text().as_int();
    project.tasks.push_back(
        {version, started.contains(result.child_value("name")) || state == uploading || state == uploading + 1});
  }
}

// Each project's files, versions and tasks follow it, as its siblings.
void read_state(const fs::path& file, Projects& projects) {
  const pugi::xml_document document = parse_boinc_xml(without_stderr(read_file(file, max_state_bytes)), file);
  const pugi::xml_node root = document.child("client_state");
  Project* project = nullptr;
  for (const pugi::xml_node& element : root) {
    if (element.name() == std::string_view("project")) {
      project = &projects[folder_name(element.child_value("master_url"))];
      project->url = element.child_value("master_url");
    } else if (project != nullptr) {
      project->state.append_copy(element);
    }
  }
  std::set<std::string> started;
  for (const pugi::xml_node& task : root.child("active_task_set")) started.insert(task.child_value("result_name"));
  for (auto& entry : projects) list_tasks(entry.second, started);
}

bool serves_our_work(const Project& project) {
  const auto names_our_app = [](const pugi::xml_node& node) { return node.value() == boinc_app_name; };
  const fs::path app_info = project.folder / "app_info.xml";
  return !project.state.find_node(names_our_app).empty() ||
         (fs::exists(app_info) && read_file(app_info, max_state_bytes).find(boinc_app_name) != std::string::npos);
}

fs::path usual_boinc_folder() {
  for (const char* folder : {"/var/lib/boinc-client", "/var/lib/boinc"}) {
    if (fs::exists(folder)) return folder;
  }
  throw InputError("BOINC's data directory is not in a usual place; name it with --boinc-dir");
}

Projects projects_in(const fs::path& boinc_folder) {
  Projects projects;
  if (fs::exists(boinc_folder / "client_state.xml")) read_state(boinc_folder / "client_state.xml", projects);
  if (fs::exists(boinc_folder / "projects")) {
    for (const auto& entry : fs::directory_iterator(boinc_folder / "projects")) {
      if (entry.is_directory()) projects[entry.path().filename()];
    }
  }
  for (auto& entry : projects) entry.second.folder = boinc_folder / "projects" / entry.first;
  return projects;
}

}  // namespace

VersionKey key_of(const pugi::xml_node& version) {
  return {version.child_value("app_name"), version.child_value("platform"),
          version.child("version_num").text().as_int(), version.child_value("plan_class")};
}

pugi::xml_document parse_boinc_xml(const std::string& text, const fs::path& file) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_comments | pugi::parse_trim_pcdata);
  if (parsed || parsed.status == pugi::status_no_document_element) return document;
  const auto offset = std::min<std::ptrdiff_t>(parsed.offset, std::ssize(text));
  throw InputError(fmt::format("{}, near line {}: {}; nothing was changed", file.string(),
                               1 + std::count(text.begin(), text.begin() + offset, '\n'), parsed.description()));
}

Project find_project(fs::path boinc_folder, const std::string& name) {
  if (boinc_folder.empty()) boinc_folder = usual_boinc_folder();
  Projects projects = projects_in(boinc_folder);
  if (projects.empty()) {
    throw InputError(boinc_folder.string() + " holds no BOINC project; give the data directory of an attached client");
  }
  std::vector<std::string> all;
  std::vector<std::string> found;
  for (const auto& [folder, project] : projects) {
    all.push_back(folder);
    // An app_info.xml would take another project's applications away, so that one has to be named.
    const bool is_blank_and_alone = projects.size() == 1 && !project.state.child("app") && project.tasks.empty();
    const bool is_ours = folder.starts_with("setiathome") || serves_our_work(project) || is_blank_and_alone;
    if (name.empty() ? is_ours : folder == folder_name(name) || folder == fs::path(name).filename()) {
      found.push_back(folder);
    }
  }
  if (found.size() == 1) return std::move(projects[found[0]]);
  const std::string cause = !name.empty()   ? "there is no project " + name
                            : found.empty() ? fmt::format("no project has {} work", boinc_app_name)
                                            : fmt::format("several projects have {} work", boinc_app_name);
  throw InputError(
      fmt::format("{}; choose one with --project: {}", cause, fmt::join(found.empty() ? all : found, ", ")));
}

}  // namespace mb
