#include "boinc/install/installation.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "config/profile.hpp"
#include "config/user_folders.hpp"
#include "formats/files.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_file_bytes = 1 << 30;
// The application's run path names both places of its libraries.
constexpr const char* packed_libraries = "../lib/multibeam";
constexpr const char* installed_libraries = "multibeam_libraries";

constexpr std::string_view example_settings =
#include "embedded/mb_cmdline.txt.inc"
    ;

std::string contents_of(const fs::path& file) { return fs::exists(file) ? read_file(file, max_file_bytes) : ""; }

struct AppInfoFile {
  explicit AppInfoFile(fs::path file)
      : path(std::move(file)), text(contents_of(path)), document(parse_boinc_xml(text, path)) {}

  fs::path path;
  std::string text;
  pugi::xml_document document;
};

fs::path backup_path(const Project& project, int number) {
  return project.folder / fmt::format("app_info.xml.backup-{}", number);
}

int backup_count(const Project& project) {
  int count = 0;
  while (fs::exists(backup_path(project, count + 1))) ++count;
  return count;
}

// The backup is empty if there was no file, so that removing the application restores that too.
void replace_app_info(const Project& project, const AppInfoFile& old, std::optional<std::string> text,
                      Installation& plan) {
  if (text == old.text) return;
  const int backups = backup_count(project);
  if (backups > 0 || fs::exists(old.path)) plan.changes.push_back({backup_path(project, backups + 1), old.text});
  plan.changes.push_back({old.path, std::move(text)});
}

AppInfoFile original_app_info(const Project& project) {
  for (int number = backup_count(project); number > 0; --number) {
    AppInfoFile backup(backup_path(project, number));
    if (!runs_multibeam(backup.document)) return backup;
  }
  return AppInfoFile("");
}

void take_owner(const fs::path& path, const fs::path& model) {
  struct stat status {};
  if (geteuid() == 0 && stat(model.c_str(), &status) == 0 && chown(path.c_str(), status.st_uid, status.st_gid) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot set the owner of " + path.string());
  }
}

void make_folder(const fs::path& folder) {
  if (fs::exists(folder)) return;
  make_folder(folder.parent_path());
  fs::create_directory(folder);
  fs::permissions(folder, fs::perms(0755), fs::perm_options::add);
  take_owner(folder, folder.parent_path());
}

}  // namespace

Installation plan_install(const Project& project, const fs::path& programs, std::span<const DeviceInfo> devices,
                          const Workload& workload) {
  const AppInfoFile old(project.folder / "app_info.xml");
  const pugi::xml_document app_info = app_info_with_multibeam(old.document, project, devices, workload);

  Installation plan;
  std::error_code none_packed;
  for (const auto& library : fs::directory_iterator(programs / packed_libraries, none_packed)) {
    plan.changes.push_back({project.folder / installed_libraries / library.path().filename(), contents_of(library)});
  }
  plan.changes.push_back({project.folder / installed_name, read_file(programs / "multibeam", max_file_bytes), true});
  if (none_packed && fs::exists(project.folder / installed_libraries)) {
    plan.changes.push_back({project.folder / installed_libraries});
  }
  if (!fs::exists(project.folder / "mb_cmdline.txt")) {
    plan.changes.push_back({project.folder / "mb_cmdline.txt", std::string(example_settings)});
  }
  for (const fs::path& profile : profiles_in(user_config_folder())) {
    const fs::path copy = project.folder / profile.filename();
    if (!fs::exists(copy) || fs::last_write_time(copy) < fs::last_write_time(profile)) {
      plan.changes.push_back({copy, contents_of(profile)});
    }
  }
  replace_app_info(project, old, format_app_info(app_info), plan);

  plan.remarks = fmt::format("Multibeam as {}:\n{}", boinc_app_name, describe_versions(app_info));
  if (std::ranges::none_of(devices, &DeviceInfo::is_gpu)) {
    plan.remarks += "OpenCL lists no GPU. If there is one, install its OpenCL driver and run this again.\n";
  }
  if (contents_of(project.folder / "app_config.xml").find(boinc_app_name) != std::string::npos) {
    plan.remarks += "The project folder has an app_config.xml, whose values win over these.\n";
  }
  return plan;
}

Installation plan_uninstall(const Project& project, bool force) {
  const AppInfoFile present(project.folder / "app_info.xml");
  if (!runs_multibeam(present.document)) throw InputError("Multibeam is not installed in " + project.folder.string());
  const AppInfoFile original = original_app_info(project);
  const pugi::xml_document app_info = app_info_without_multibeam(present.document, original.document);

  int dropped = 0;
  int holding_work = 0;
  for (const QueuedTask& task : project.tasks) {
    if (task.version.app != boinc_app_name || has_version_for(app_info, task.version)) continue;
    ++dropped;
    holding_work += task.holds_work ? 1 : 0;
  }
  if (holding_work > 0 && !force) {
    throw InputError(fmt::format(
        "BOINC could drop {} task(s) that have started or are not yet reported; let them finish, or give --force",
        holding_work));
  }

  Installation plan;
  std::optional<std::string> text = format_app_info(app_info);
  if (text == format_app_info(original.document)) text = original.text;
  if (!app_info.child("app_info")) text.reset();
  replace_app_info(project, present, text, plan);
  for (const std::string_view name : {installed_name, {installed_libraries}, {"multibeam_cache"}}) {
    if (fs::exists(project.folder / name)) plan.changes.push_back({project.folder / name});
  }
  if (contents_of(project.folder / "mb_cmdline.txt") == example_settings) {
    plan.changes.push_back({project.folder / "mb_cmdline.txt"});
  }
  if (dropped > 0)
    plan.remarks = fmt::format("BOINC may drop {} queued task(s) for lack of an application.\n", dropped);
  return plan;
}

void apply(const FileChange& change, const Project& project) {
  if (!change.contents) {
    fs::remove_all(change.path);
    return;
  }
  // The client's user can plant a link here, which root must not write through.
  for (const fs::path& path : {change.path.parent_path(), change.path}) {
    if (path != project.folder && fs::is_symlink(path)) fs::remove(path);
  }
  make_folder(fs::absolute(change.path).parent_path());
  replace_file(change.path, *change.contents);
  fs::permissions(change.path, fs::perms(change.executable ? 0775 : 0664));
  take_owner(change.path, project.folder);
}

}  // namespace mb
