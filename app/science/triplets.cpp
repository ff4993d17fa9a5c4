#include "science/triplets.hpp"

#include <algorithm>

#include "science/statistics.hpp"

namespace mb {
namespace {

/// A high element, with the ends of the unbroken run of high elements that it lies in.
struct High {
  int at;
  int run_first;
  int run_last;
};

std::vector<High> find_highs(std::span<const float> window, float level) {
  std::vector<High> highs;
  const int length = static_cast<int>(window.size());
  for (int first = 0; first < length; ++first) {
    if (window[first] < level) continue;
    int last = first;
    while (last + 1 < length && window[last + 1] >= level) ++last;
    for (int at = first; at <= last; ++at) highs.push_back({at, first, last});
    first = last;
  }
  return highs;
}

}  // namespace

std::vector<Triplet> find_triplets(std::span<const float> window, float threshold, int most) {
  std::vector<Triplet> triplets;
  const float mean = mean_of(window);
  const float level = threshold * mean;
  if (!(mean > 0) || largest_of(window) < level) return triplets;

  const std::vector<High> highs = find_highs(window, level);
  for (auto a = highs.begin(); a != highs.end(); ++a) {
    for (auto b = a + 1; b != highs.end(); ++b) {
      const int centre = (a->at + b->at) / 2;
      const bool gaps_on_both_sides = a->run_last + 1 < centre && centre < b->run_first - 1;
      if (!gaps_on_both_sides) continue;
      float top = std::max(window[a->at], window[b->at]);
      for (int middle = centre; middle <= (a->at + b->at + 1) / 2; ++middle) {
        if (window[middle] < level) continue;
        if (static_cast<int>(triplets.size()) >= most) return triplets;
        top = std::max(top, window[middle]);
        triplets.push_back({a->at, b->at, top / mean, mean});
      }
    }
  }
  return triplets;
}

}  // namespace mb
