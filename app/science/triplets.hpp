#pragma once

#include <span>
#include <vector>

namespace mb {

struct Triplet {
  int first = 0;  ///< the outer two elements
  int last = 0;
  float peak_power = 0;
  float mean_power = 0;
};

/// The triplets in one window of one bin, in the order in which they are logged. It stops at `most`.
/// With a `doubt`, elements within that fraction of the threshold count as high or as low, whichever makes a triplet.
std::vector<Triplet> find_triplets(std::span<const float> window, float threshold, int most, float doubt = 0);

}  // namespace mb
