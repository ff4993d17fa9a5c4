#pragma once

#include <span>

#include "science/parameters.hpp"

namespace mb {

/// The c for which a chirp turns sample n by c·n² turns.
double chirp_coefficient(double chirp_rate, double sample_rate);

/// Chirps samples, of which the first is number `first` of its workunit.
/// A sample's result does not depend on how the workunit is cut into calls.
void chirp(std::span<const Sample> samples, int first, double coefficient, Sample* out);

}  // namespace mb
