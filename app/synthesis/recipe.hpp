#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "synthesis/plant.hpp"
#include "synthesis/standard.hpp"

namespace mb {

/// A synthetic workunit: Gaussian noise of unit power, and plants.
struct Recipe {
  Parameters parameters = standard_parameters(1 << 17, drifting_angle_range);
  std::vector<Plant> plants;
  std::uint64_t seed = 1;
  int bits_per_sample = 4;
  std::string name = "synthetic";
};

/// The samples, not quantised. Throws InputError for parameters or plants that are out of range.
std::vector<Sample> synthesise(const Recipe& recipe);

/// The text of the workunit file. Throws InputError likewise.
std::string make_workunit(const Recipe& recipe);

/// A typical plant of each kind that the parameters let the search find.
std::vector<Plant> one_of_each(const Parameters& parameters);

}  // namespace mb
