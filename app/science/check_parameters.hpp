#pragma once

#include "science/parameters.hpp"

namespace mb {

inline constexpr int min_samples = 1 << 12;
inline constexpr int max_samples = 1 << 25;
inline constexpr int max_pairs = 1 << 24;
/// The most spectra that are folded at once.
inline constexpr int max_pulse_window = 1 << 17;

/// Throws InputError, naming the header's element, unless every value is within the limits of docs/formats.md.
void check_parameters(const Parameters& parameters);

}  // namespace mb
