#pragma once

#include <functional>
#include <span>
#include <vector>

#include "science/fft.hpp"
#include "science/spikes.hpp"

namespace mb {

/// Searches the squared cosine transform of spectra of one length, at least 4.
class AutocorrelationFinder {
 public:
  /// A Fourier transform with a plus sign, of half the spectra's length. It may spoil its input.
  using Transform = std::function<void(Sample* in, Sample* out)>;

  explicit AutocorrelationFinder(int fft_length);
  AutocorrelationFinder(int fft_length, Transform transform);

  /// The delays, in samples, that compete for the log, highest first.
  std::vector<Peak> find(std::span<const float> spectrum, int count);

 private:
  Transform transform_;
  AlignedVector<Sample> reordered_;
  AlignedVector<Sample> transformed_;
  std::vector<Sample> own_factors_;
  std::vector<Sample> mirror_factors_;
  std::vector<float> squares_;
};

}  // namespace mb
