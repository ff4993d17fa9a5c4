#pragma once

#include <span>
#include <vector>

#include "science/fft.hpp"
#include "science/spikes.hpp"

namespace mb {

/// Searches the squared cosine transform of spectra of one length, at least 4.
class AutocorrelationFinder {
 public:
  explicit AutocorrelationFinder(int fft_length, Fft::Planning planning = Fft::Planning::repeatable);

  /// The delays, in samples, that compete for the log, highest first.
  std::vector<Peak> find(std::span<const float> spectrum, int count);

 private:
  Fft fft_;
  AlignedVector<Sample> reordered_;
  AlignedVector<Sample> transformed_;
  std::vector<Sample> own_factors_;
  std::vector<Sample> mirror_factors_;
  std::vector<float> squares_;
};

}  // namespace mb
