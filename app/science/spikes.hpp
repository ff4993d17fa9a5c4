#pragma once

#include <span>
#include <vector>

namespace mb {

/// An element that stands out of a spectrum or of its autocorrelation.
struct Peak {
  int index = 0;
  float power = 0;  ///< over the mean
};

/// The `count` highest of values[1..], highest first. Of equal values only the first counts.
std::vector<Peak> highest_peaks(std::span<const float> values, float mean, int count);

/// The spikes of one spectrum that compete for the log, highest first.
std::vector<Peak> find_spikes(std::span<const float> spectrum, int count);

}  // namespace mb
