#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

/// The beam's response to a passing source, and the cuts that a fit of it must pass. For drifting workunits only.
struct GaussianModel {
  explicit GaussianModel(const Parameters& parameters);

  /// Higher is less likely to be noise, and 0 is a fit that just passes both cuts on chi-square.
  double score(double chisqr, double null_chisqr) const;

  int length;  ///< of a profile: a bin's power over the whole workunit
  float sigma;
  int radius;                  ///< of the peak; the floor lies beyond twice this
  int first_offset;            ///< offsets stay this far from both ends
  std::vector<float> weights;  ///< by distance from the offset
  float peak_scale;            ///< 1 / the sum of the weights within the radius
  float power_thresh;
  float gate;
  float peak_thresh;
  float chisqr_thresh;
  float null_thresh;
  double score_base;
};

/// The score from which the best Gaussian starts.
inline constexpr double lowest_gaussian_score = -12;

struct Gaussian {
  int offset = 0;
  float peak = 0;
  float floor = 0;
  float chisqr = 0;
  float null_chisqr = 0;
  bool logged = false;
};

/// Every bin's power, summed to `length` steps of time: [step][bin].
std::vector<float> sum_over_time(std::span<const float> spectra, int fft_length, int length);

/// One bin of those sums, over its mean.
std::vector<float> gaussian_profile(std::span<const float> sums, int fft_length, int bin);

/// The fit at one offset, whether or not it passes any cut.
Gaussian fit_gaussian(const GaussianModel& model, std::span<const float> profile, int spectra_per_step, int offset);

/// The offsets that fit, ascending. `gate_set` carries the search's state from bin to bin.
std::vector<Gaussian> find_gaussians(const GaussianModel& model, std::span<const float> profile, int spectra_per_step,
                                     bool& gate_set);

}  // namespace mb
