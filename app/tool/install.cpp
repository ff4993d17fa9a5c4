#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/process.hpp"
#include "boinc/install/installation.hpp"
#include "formats/text.hpp"
#include "tool/commands.hpp"

namespace mb {
namespace {

struct InstallOptions {
  std::string boinc_folder;
  std::string project;
  Workload workload;
  bool dry_run = false;
  bool uninstall = false;
  bool force = false;
};

void run_install(const InstallOptions& options) {
  const Project project = find_project(options.boinc_folder, options.project);
  const Installation plan = options.uninstall ? plan_uninstall(project, options.force)
                                              : plan_install(project, own_folder(), list_devices(), options.workload);
  fmt::print("In {}:\n", printable(project.folder.string()));
  for (const FileChange& change : plan.changes) {
    if (!options.dry_run) apply(change, project);
    const char* done = change.contents ? "wrote" : "removed";
    const char* planned = change.contents ? "would write" : "would remove";
    fmt::print("  {} {}\n", options.dry_run ? planned : done, change.path.lexically_relative(project.folder).string());
    if (options.dry_run && change.path.filename() == "app_info.xml") fmt::print("{}", change.contents.value_or(""));
  }
  fmt::print(
      "{}{}\n", plan.remarks,
      options.dry_run ? "Nothing was changed." : "The BOINC client reads app_info.xml when it starts: restart it.");
}

}  // namespace

void add_install_command(CLI::App& tool) {
  const auto options = std::make_shared<InstallOptions>();
  CLI::App& command = *tool.add_subcommand("install", "Make a BOINC client run Multibeam for setiathome_v8 tasks");
  command.add_option("--boinc-dir", options->boinc_folder, "BOINC's data directory, if it is not in /var/lib")
      ->check(CLI::ExistingDirectory);
  command.add_option("--project", options->project, "The project's URL or folder, if it cannot be told");
  command.add_option("--tasks-per-gpu", options->workload.tasks_per_gpu, "Otherwise 1 to 6, by the card's memory")
      ->check(CLI::Range(1, 16));
  command.add_flag("--cpu", options->workload.cpu_tasks, "Take CPU tasks even though there is a GPU");
  command.add_option("--cpu-threads", options->workload.cpu_threads, "Threads of each CPU task")
      ->check(CLI::Range(1, 256))
      ->capture_default_str();
  command.add_flag("--dry-run", options->dry_run, "Show what would change, and change nothing");
  CLI::Option* uninstall = command.add_flag("--uninstall", options->uninstall, "Go back to the former application");
  command.add_flag("--force", options->force, "Uninstall even if BOINC would drop unfinished work")->needs(uninstall);
  command.callback([options] { run_install(*options); });
}

}  // namespace mb
