#include "run/self_test.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boinc/client.hpp"
#include "config/review.hpp"
#include "config/user_folders.hpp"
#include "formats/table.hpp"
#include "formats/workunit.hpp"
#include "run/lines.hpp"
#include "run/runner.hpp"
#include "search/watchdog.hpp"
#include "synthesis/standard.hpp"

namespace mb {
namespace {

std::string table_of(const std::vector<SelfTestRow>& rows) {
  std::vector<TableRow> table{{"fft_len", "searches", "runs", "signals", "error/margin", "faults", "verdict"}};
  for (const SelfTestRow& row : rows) {
    std::string searches;
    for (const Kind kind : all_kinds) {
      if (row.searched[kind]) searches += fmt::format("{}{}", searches.empty() ? "" : " ", name_of(kind));
    }
    table.push_back({std::to_string(row.fft_length), searches, std::to_string(row.runs), std::to_string(row.signals),
                     fmt::format("{:.3f}", row.worst_error), std::to_string(row.faults),
                     row.faults == 0 ? "passed" : "FAILED: " + row.first_fault});
  }
  return format_table(table);
}

int test_device(const Choices& command_line, const std::vector<std::string>& names, Console& console) {
  // A drifting workunit takes every search, and windows of every class.
  Subject subject{names.empty() ? standard_parameters(standard_samples, drifting_angle_range)
                                : read_workunit(names.front()).parameters};
  subject.plan = make_plan(subject.parameters);

  const Surroundings surroundings{.folders = {.user = user_config_folder(), .resolve = resolve_soft_link},
                                  .shared_folder = user_cache_folder()};
  Brake brake;
  Hardware hardware =
      open_hardware(with_settings_files(command_line, surroundings.folders), surroundings, brake, console.notes());
  if (!hardware.device) throw DeviceUnusable("-selftest needs a GPU, or a -device from -list_devices");
  Engine& engine = *hardware.engine;
  console.set_verbosity(hardware.settings.verbosity);
  review_choices(hardware.choices, {.opencl = true}, console.notes());
  console.print(fmt::format("{}\n{}\nPlatform: {}\nBuild features: SETI8 {}\n\n", version_line(), hardware.description,
                            hardware.device->platform, engine.features()));

  std::vector<SelfTestRow> rows;
  const auto test = [&] { rows = engine.self_test(subject, hardware.settings.stress_seconds, brake); };
  if (!ends_in_time(test, brake, engine.patience())) {
    console.print("FAILED: a call into the driver has not returned.\n");
    exit_now(status::device_unusable);
  }
  const bool passed = std::ranges::all_of(rows, [](const SelfTestRow& row) { return row.faults == 0; });
  console.print(fmt::format("{}\nThe device {}.\n", table_of(rows), passed ? "passed" : "FAILED"));
  return passed ? status::success : status::device_unusable;
}

}  // namespace

void run_self_test(const Choices& command_line, const std::vector<std::string>& names) {
  Console console;
  try {
    exit_now(test_device(command_line, names, console));
  } catch (const std::exception& error) {
    console.vital(verbosity::always, fmt::format("multibeam: {}", error.what()));
    exit_now(dynamic_cast<const InputError*>(&error) != nullptr ? status::bad_input : status::device_unusable);
  }
}

}  // namespace mb
