#pragma once

#include "science/parameters.hpp"

namespace mb {

/// Angle ranges in degrees, one for each class of workunit, at any size.
inline constexpr double tracking_angle_range = 0.01;
inline constexpr double drifting_angle_range = 0.42;
inline constexpr double fast_angle_range = 1.6;

inline constexpr int standard_samples = 1 << 20;

/// A header like Arecibo's. With `standard_samples` it asks for the whole search of real work; with fewer, for
/// a short one (about a thousand pairs for 131,072 samples). Its max_signals is 1000, to leave room for plants.
Parameters standard_parameters(int nsamples, double angle_range);

/// Scales the chirp ranges so that the widest ends at `limit` Hz/s.
void limit_chirps(Parameters& parameters, double limit);

/// The flags of the FFT lengths from `shortest` to `longest`, which are powers of two.
constexpr std::uint32_t fft_flags(int shortest, int longest) {
  return longest < shortest ? 0 : 2U * longest - shortest;
}

}  // namespace mb
