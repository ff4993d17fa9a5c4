#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "formats/files.hpp"
#include "science/check_parameters.hpp"
#include "science/geometry.hpp"
#include "synthesis/recipe.hpp"
#include "tool/commands.hpp"
#include "tool/plant_text.hpp"

namespace mb {
namespace {

struct MakeOptions {
  std::string path;
  int samples = standard_samples;
  double angle_range = drifting_angle_range;
  int bits = 4;
  std::uint64_t seed = 1;
  std::optional<std::string> name;
  std::optional<double> chirp_limit;
  std::optional<int> max_signals;
  std::vector<std::string> plants;
};

void run_make(const MakeOptions& options) {
  Recipe recipe{standard_parameters(options.samples, options.angle_range),
                {},
                options.seed,
                options.bits,
                options.name.value_or(std::filesystem::path(options.path).stem())};
  Parameters& parameters = recipe.parameters;
  if (options.chirp_limit) limit_chirps(parameters, *options.chirp_limit);
  parameters.max_signals = options.max_signals.value_or(parameters.max_signals);
  check_parameters(parameters);
  for (const std::string& text : options.plants) {
    for (const Plant& plant : parse_plants(parameters, text)) recipe.plants.push_back(plant);
  }
  replace_file(options.path, make_workunit(recipe));
  fmt::print("{}: {} samples of {} bits, {:.1f} s\n", options.path, options.samples, options.bits,
             duration(parameters));
  if (!recipe.plants.empty()) fmt::print("{}", describe_plants(parameters, recipe.plants));
}

}  // namespace

void add_make_command(CLI::App& tool) {
  const auto options = std::make_shared<MakeOptions>();
  CLI::App& command = *tool.add_subcommand("make", "Write a workunit of noise with planted signals");
  command.add_option("WORKUNIT,-o,--out", options->path, "The file to write")->required();
  command.add_option("--samples", options->samples, "A power of two")
      ->check(CLI::Range(min_samples, max_samples))
      ->capture_default_str();
  command.add_option("--angle-range", options->angle_range, "Degrees: 0.01 tracks, 0.42 drifts, 1.6 slews fast")
      ->capture_default_str();
  command.add_option("--bits", options->bits, "Of a complex sample")
      ->check(CLI::IsMember({2, 4, 8, 16}))
      ->capture_default_str();
  command.add_option("--seed", options->seed, "Of the noise")->capture_default_str();
  command.add_option("--plant", options->plants, "A signal to add; see below. May be repeated")
      ->allow_extra_args(false);
  command.add_option("--chirp-limit", options->chirp_limit, "The fastest drift to search, Hz/s");
  command.add_option("--max-signals", options->max_signals, "The count at which the search overflows (default 1000)");
  command.add_option("--name", options->name, "The workunit's name (default: the file's)");
  command.footer(
      "--plant takes all, KIND or KIND:NAME=VALUE,...\n"
      "  KIND  spike, autocorr, gaussian, pulse or triplet\n"
      "  NAME  strength (mean noise powers), freq (Hz from the middle), chirp (Hz/s), time (s), period (s),\n"
      "        delay (s) or fft (samples)\n"
      "Example: mbtool make test.wu --samples 131072 --plant spike --plant pulse:period=0.1,strength=9");
  command.callback([options] { run_make(*options); });
}

}  // namespace mb
