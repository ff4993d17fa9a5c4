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

  /// exp(iπj / 2F), and its fifth power.
  struct Turns {
    Sample once;
    Sample five_times;
  };

 private:
  Transform transform_;
  AlignedVector<Sample> reordered_;
  AlignedVector<Sample> transformed_;
  /// Element j needs two turns, each the product of one for j's run and one for its place in the run.
  std::vector<Turns> by_run_;
  std::vector<Turns> in_run_;
};

}  // namespace mb
