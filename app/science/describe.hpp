#pragma once

#include <span>

#include "science/gaussians.hpp"
#include "science/pulses.hpp"
#include "science/signal.hpp"
#include "science/spikes.hpp"
#include "science/triplets.hpp"

namespace mb {

/// Turns what a detector found in one pair into a signal, with its frequency, time and place in the sky.
struct Describer {
  const Parameters& parameters;
  int fft_length;
  double chirp_rate;

  Signal spike(const Peak& peak, int spectrum) const;
  Signal autocorrelation(const Peak& peak, int spectrum) const;
  Signal gaussian(const Gaussian& fit, int bin, const GaussianModel& model, std::span<const float> profile) const;
  Signal triplet(const Triplet& triplet, int bin, int window_start) const;
  Signal pulse(const Pulse& pulse, int bin, int window_start, int window_length) const;
};

}  // namespace mb
