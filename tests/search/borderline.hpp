#pragma once

#include <string>
#include <vector>

#include "science/signal.hpp"
#include "search/subject.hpp"

namespace mb::test {

/// What lies beside the planted signals.
struct Interference {
  const char* name;
  float tone;   ///< the power of a carrier in bin 0, in mean noise powers
  float burst;  ///< the factor on one whole spectrum, except in the bins that hold a signal
};

/// From none, through strengths at which half precision widens its margins or gives up, to where floats do.
const std::vector<Interference>& interferences();

/// A subject with signals that exceed their threshold by about 1e-4, mostly at the edges of what is searched.
struct Borderline {
  std::string name;
  Kind kind;
  int planted;
  Subject subject;
};

Borderline borderline_spikes(int fft_length, const Interference& interference, unsigned seed);
Borderline borderline_autocorrelations(int fft_length, const Interference& interference, unsigned seed,
                                       int spectra = 8);
Borderline borderline_gaussians(int spectra_per_step, double angle_range, const Interference& interference,
                                unsigned seed);
/// With `folded`, the pair has the pulses flag.
Borderline borderline_triplets(int window_length, bool folded, const Interference& interference, unsigned seed);
Borderline borderline_pulses(int window_length, const Interference& interference, unsigned seed, int fft_length = 32);

}  // namespace mb::test
