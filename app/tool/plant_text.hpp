#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "synthesis/plant.hpp"

namespace mb {

/// Reads "all", "KIND" or "KIND:NAME=VALUE,...". What is not given is as in `typical_plant`. Throws InputError.
std::vector<Plant> parse_plants(const Parameters& parameters, std::string_view text);

/// A table of the plants. With `found`, each is followed by the most similar of its detections among those signals.
std::string describe_plants(const Parameters& parameters, std::span<const Plant> plants,
                            const std::vector<Signal>* found = nullptr);

}  // namespace mb
