#include "science/spikes.hpp"

#include <algorithm>

#include "science/statistics.hpp"
#include "science/vectorised.hpp"

namespace mb {
namespace {

/// Compilers vectorise a minimum, but no search that ends early.
VECTORISED int first_index_of(float wanted, std::span<const float> values) {
  const int count = static_cast<int>(values.size());
  int first = count;
  for (int i = 0; i < count; ++i) first = std::min(first, i + (values[i] == wanted ? 0 : count));
  return first;
}

}  // namespace

std::vector<Peak> highest_peaks(std::span<const float> values, float mean, int count) {
  const std::span<const float> searched = values.subspan(1);
  std::vector<Peak> peaks;
  float top = largest_of(searched);
  while (top > 0 && mean > 0) {
    peaks.push_back({1 + first_index_of(top, searched), top / mean});
    if (static_cast<int>(peaks.size()) >= count) break;
    float next = 0;
    for (const float value : searched) next = value < top ? std::max(next, value) : next;
    top = next;
  }
  return peaks;
}

std::vector<Peak> find_spikes(std::span<const float> spectrum, int count) {
  return highest_peaks(spectrum, mean_of(spectrum), count);
}

}  // namespace mb
