#include "synthesis/recipe.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "formats/workunit.hpp"
#include "science/check_parameters.hpp"
#include "science/geometry.hpp"

namespace mb {
namespace {

/// The standard library's distributions differ between implementations, and a seed must mean the same everywhere.
std::vector<Sample> noise(int count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return static_cast<double>((random() >> 11) + 1) * 0x1p-53; };
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) {
    const double amplitude = std::sqrt(-std::log(uniform()));
    sample = std::polar(amplitude, 2 * std::numbers::pi * uniform());
  }
  return samples;
}

}  // namespace

std::vector<Sample> synthesise(const Recipe& recipe) {
  check_parameters(recipe.parameters);
  std::vector<Sample> samples = noise(recipe.parameters.nsamples, recipe.seed);
  // Echoes come first, so that they repeat nothing but noise.
  for (const bool echoes : {true, false}) {
    for (const Plant& plant : recipe.plants) {
      if ((plant.kind == Kind::autocorr) == echoes) add_plant(recipe.parameters, plant, samples);
    }
  }
  return samples;
}

std::string make_workunit(const Recipe& recipe) {
  return format_workunit(recipe.name, recipe.parameters, synthesise(recipe), recipe.bits_per_sample);
}

std::vector<Plant> one_of_each(const Parameters& parameters) {
  std::vector<Plant> plants;
  for (const Kind kind : all_kinds) {
    if (kind == Kind::gaussian && !drifts(parameters)) continue;
    if (kind == Kind::autocorr && parameters.autocorr_fftlen == 0) continue;
    plants.push_back(typical_plant(parameters, kind));
  }
  return plants;
}

}  // namespace mb
