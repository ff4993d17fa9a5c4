#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/process.hpp"
#include "bench/tuner.hpp"
#include "boinc/install/project.hpp"
#include "config/profile.hpp"
#include "config/text.hpp"
#include "config/user_folders.hpp"
#include "formats/progress_bar.hpp"
#include "formats/table.hpp"
#include "formats/text.hpp"
#include "system/operating_system.hpp"
#include "tool/commands.hpp"

namespace mb {
namespace {

namespace fs = std::filesystem;

struct TuneOptions {
  std::vector<std::string> workunits;
  std::string start;
  std::string keep;
  std::string application = own_application();
  std::string boinc_folder;
  double budget_seconds = 120;
  int device = -1;
  bool headless = false;
  bool dry_run = false;
};

DeviceInfo device_of(int number) {
  const std::vector<DeviceInfo> devices = list_devices();
  if (number < 0 && (devices.empty() || !devices[0].is_gpu)) {
    throw InputError("OpenCL lists no GPU to tune; see multibeam -list_devices, and name another device with --device");
  }
  if (number >= std::ssize(devices))
    throw InputError(fmt::format("there is no device {}; see multibeam -list_devices", number));
  return devices[std::max(number, 0)];
}

// A profile is read wherever BOINC sends the task, so it cannot choose the hardware.
Line tunable(std::string_view text) { return Line(text).without(Line("-device 0 -cpu -nthreads 1")); }

/// The switches of the profile that is in force.
Line present_profile(const DeviceInfo& device) {
  for (const fs::path& file : profiles_in(user_config_folder())) {
    try {
      const Profile profile = parse_profile(read_settings_text(file));
      if (profile == make_profile(device, profile.switches)) return tunable(profile.switches);
    } catch (const InputError&) {
      continue;  // the application ignores it too
    }
  }
  return {};
}

/// Empty if there is no BOINC project for Multibeam in the usual places.
fs::path project_folder(const std::string& boinc_folder) {
  if (!boinc_folder.empty()) return find_project(boinc_folder).folder;
  try {
    return find_project({}).folder;
  } catch (const std::exception&) {
    return {};
  }
}

TuningResult run_tuner(Testbed& testbed, TuningRequest request) {
  ProgressBar progress("Tuning");
  request.show_progress = [&](double fraction) { progress.update(fraction); };
  request.say = [&](const std::string& line) {
    progress.clear();
    fmt::print("{}\n", printable(line));
    std::fflush(stdout);
  };
  return tune(testbed, request);
}

void print_result(const TuningResult& result, const TuningRequest& request, const std::vector<Workload>& jobs) {
  fmt::print("\nTried {} lines{}.\n", result.tried,
             result.untried > 0 ? fmt::format("; a larger --budget would reach {} more", result.untried) : "");
  if (result.best.text() == request.kept.text()) return fmt::print("None is faster than the defaults.\n");
  std::vector<TableRow> table{{"workunit", "defaults s", "tuned s", "ratio"}};
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const TuningResult::Times& times = result.seconds[job];
    table.push_back({printable(jobs[job].name), fmt::format("{:.3f}", times.defaults),
                     fmt::format("{:.3f}", times.best), fmt::format("{:.3f}", times.best / times.defaults)});
  }
  fmt::print("{}The best line: {}\n", format_table(table), result.best.text());
}

void save(const Profile& profile, const fs::path& project) {
  fmt::print("Saved {}\n", save_profile(profile, user_config_folder()).string());
  if (project.empty())
    return fmt::print("No BOINC project was found. If you have one, copy that file into its folder.\n");
  try {
    fmt::print("Saved {}\n", save_profile(profile, project).string());
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("{}; for BOINC, copy the saved file into {} as root", error.what(), project.string()));
  }
}

void run_tune(const TuneOptions& options) {
  hold_stop_signals();
  TuningRequest request{
      .budget_seconds = options.budget_seconds, .kept = tunable(options.keep), .headless = options.headless};
  const Line start = tunable(options.start);
  if (!options.dry_run && user_config_folder().empty())
    throw InputError("HOME is not set, so there is no place for a profile");
  const fs::path project = project_folder(options.boinc_folder);
  const DeviceInfo device = device_of(options.device);
  const Line present = present_profile(device);
  request.starts = {start, present};
  const Contender application{.program = options.application,
                              .switches = {"-device", std::to_string(std::max(options.device, 0))}};
  ProgramTestbed testbed(application, read_jobs(options.workunits));

  fmt::print("Tuning {} for up to {} s. Keep other work off it meanwhile.\n", printable(device.name),
             options.budget_seconds);
  if (!present.text().empty()) fmt::print("Its profile so far: {}\n", present.text());
  const TuningResult result = run_tuner(testbed, request);
  print_result(result, request, testbed.jobs());
  if (options.dry_run) return;

  // A short or noisy run that proves nothing must not undo an earlier one.
  const Line earlier = present.with(request.kept);
  const bool earlier_stays = result.best.text() == request.kept.text() && earlier.text() != request.kept.text() &&
                             std::ranges::count(result.refuted, earlier.text()) == 0;
  if (earlier_stays) fmt::print("Nothing spoke against the profile so far, and its switches stay.\n");
  save(make_profile(device, (earlier_stays ? earlier : result.best).text()), project);
}

}  // namespace

void add_tune_command(CLI::App& tool) {
  const auto options = std::make_shared<TuneOptions>();
  CLI::App& command = *tool.add_subcommand("tune", "Find the best settings for a GPU, and save them as its profile");
  command.add_option("WORKUNITS", options->workunits, "Files or folders; without any, work is made to fit the budget");
  command.add_option("--budget", options->budget_seconds, "Seconds (120)")->check(CLI::Range(1.0, 1e6));
  command.add_option("--device", options->device, "As multibeam -list_devices numbers them; otherwise the first GPU")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--start", options->start, "A line of switches to try first");
  command.add_option("--keep", options->keep, "Switches that stay as they are, in every run and in the profile");
  command.add_flag("--headless", options->headless, "The card drives no screen: also try longer launches");
  command.add_flag("--dry-run", options->dry_run, "Save nothing");
  command.add_option("--boinc-dir", options->boinc_folder, "BOINC's data directory, if it is not in a usual place");
  command.add_option("--app", options->application, "Another build of this version of multibeam")
      ->check(CLI::ExistingFile);
  command.callback([options] { run_tune(*options); });
}

}  // namespace mb
