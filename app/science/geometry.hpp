#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

/// Halves round up, as everywhere in the stock application.
inline int round_half_up(double x) { return static_cast<int>(std::floor(x + 0.5)); }

/// Seconds.
double duration(const Parameters& parameters);
/// Degrees, at the workunit's own frequency.
double beam_width(const Parameters& parameters);
/// Whether the telescope moves at a speed at which Gaussians are searched.
bool drifts(const Parameters& parameters);
/// Ascending.
std::vector<int> fft_lengths(const Parameters& parameters);

/// The stretches of one bin's powers over time in which triplets and pulses are searched.
struct Windows {
  int spectra = 0;
  int length = 0;
  int advance = 0;

  int count() const { return length >= spectra ? 1 : (spectra - length + advance - 1) / advance + 1; }
  int start(int window) const { return std::min(window * advance, spectra - length); }
};

Windows windows_of(const Parameters& parameters, int fft_length);

/// The searches that depend on the FFT length alone.
bool searches_spikes(const Parameters& parameters, int fft_length);
bool searches_autocorrelations(const Parameters& parameters, int fft_length);
bool searches_triplets(const Parameters& parameters, int fft_length);

}  // namespace mb
