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

std::vector<High> find_highs(std::span<const float> window, float level, float sure_level) {
  std::vector<High> highs;
  const int length = static_cast<int>(window.size());
  for (int at = 0; at < length; ++at) {
    if (window[at] < level) continue;
    const bool joined = at > 0 && window[at - 1] >= sure_level;
    highs.push_back({at, joined ? highs.back().run_first : at, at});
  }
  for (int i = static_cast<int>(highs.size()) - 2; i >= 0; --i) {
    if (window[highs[i].at + 1] >= sure_level) highs[i].run_last = highs[i + 1].run_last;
  }
  return highs;
}

}  // namespace

std::vector<Triplet> find_triplets(std::span<const float> window, float threshold, int most, float doubt) {
  std::vector<Triplet> triplets;
  const float mean = mean_of(window);
  const float level = threshold * mean * (1 - doubt);
  if (!(mean > 0) || largest_of(window) < level) return triplets;

  const std::vector<High> highs = find_highs(window, level, threshold * mean * (1 + doubt));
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
