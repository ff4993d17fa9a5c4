#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "bench/process.hpp"
#include "formats/files.hpp"
#include "formats/result.hpp"
#include "formats/text.hpp"
#include "science/geometry.hpp"
#include "synthesis/recipe.hpp"
#include "system/operating_system.hpp"
#include "tool/commands.hpp"
#include "tool/plant_text.hpp"

namespace mb {
namespace {

struct DemoOptions {
  std::string folder = "demo";
  std::vector<std::string> switches;
};

void run_demo(const DemoOptions& options) {
  Recipe recipe{.bits_per_sample = 8, .name = "demo"};
  const Parameters& parameters = recipe.parameters;
  recipe.plants = one_of_each(parameters);
  const std::filesystem::path folder = options.folder;
  const std::string workunit = folder / "demo.wu";
  const std::string result = folder / "demo.result.sah";
  std::filesystem::create_directories(folder);
  replace_file(workunit, make_workunit(recipe));
  fmt::print("Made {}: {:.1f} s of noise with {} planted signals. Searching it...\n", workunit, duration(parameters),
             recipe.plants.size());
  std::fflush(stdout);

  Command command{{own_folder() / "multibeam", workunit, "-o", result}};
  command.arguments.insert(command.arguments.end(), options.switches.begin(), options.switches.end());
  hold_stop_signals();
  const Outcome outcome = run_process(command);
  if (!outcome.succeeded()) {
    fmt::print(stderr, "{}", outcome.err);
    throw std::runtime_error("multibeam failed: " + outcome.ending());
  }
  for (const std::string_view line : split_at(outcome.err, '\n')) {
    if (line.starts_with("Device:")) fmt::print("{}\n", line);
  }

  const std::vector<Signal> signals = read_result(result).findings.logged;
  fmt::print(
      "Wrote {} after {:.1f} s. It has {} detections, as a strong signal shows at neighbouring settings too.\n\n{}",
      result, outcome.wall_seconds, signals.size(), describe_plants(parameters, recipe.plants, &signals));
  for (const Plant& plant : recipe.plants) {
    if (std::ranges::none_of(signals,
                             [&](const Signal& signal) { return is_detection_of(parameters, plant, signal); })) {
      throw std::runtime_error(fmt::format("the planted {} was not found", name_of(plant.kind)));
    }
  }
}

}  // namespace

void add_demo_command(CLI::App& tool) {
  const auto options = std::make_shared<DemoOptions>();
  CLI::App& command =
      *tool.add_subcommand("demo", "Plant one signal of each kind, search for them, and show what was found");
  command.add_option("-o,--out", options->folder, "The folder for the workunit and its result")->capture_default_str();
  command.add_option("SWITCHES", options->switches, "For multibeam, after --");
  command.callback([options] { run_demo(*options); });
}

}  // namespace mb
