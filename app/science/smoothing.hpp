#pragma once

#include <span>

#include "science/parameters.hpp"

namespace mb {

/// Flattens the spectrum of each chunk of samples, dividing every bin by the running mean around it.
void smooth_baseline(std::span<Sample> samples, int chunk_size, int boxcar_length);

}  // namespace mb
