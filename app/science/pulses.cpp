#include "science/pulses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "science/statistics.hpp"
#include "science/vectorised.hpp"

namespace mb {
namespace {

/// inverse_log_tail is off by up to 1e-4, so a limit can fall by that much as its fold grows.
constexpr float limit_slack = 0.9995F;

/// Floats that are not negative order as their bits do, and compilers vectorise a maximum of integers.
std::int32_t bits(float value) { return std::bit_cast<std::int32_t>(value); }

template <int Rows>
INLINE float add_rows(const float* window, int p, int elements, float* __restrict fold) {
  std::array<const float*, Rows> rows{};
  for (int m = 0; m < Rows; ++m) rows[m] = window + Chain{Rows, p}.row_start(m);
  std::int32_t top = 0;
  for (int i = 0; i < elements; ++i) {
    float sum = rows[0][i];
    for (int m = 1; m < Rows; ++m) sum += rows[m][i];
    fold[i] = sum;
    top = std::max(top, bits(sum));
  }
  return std::bit_cast<float>(top);
}

/// Writes the chain's folds one after the other, and the highest element of each.
VECTORISED void fold_chain(const float* window, Chain chain, int levels, float* folds, float* tops) {
  int elements = chain.elements(0);
  tops[0] = chain.n == 3   ? add_rows<3>(window, chain.p, elements, folds)
            : chain.n == 4 ? add_rows<4>(window, chain.p, elements, folds)
                           : add_rows<5>(window, chain.p, elements, folds);
  for (int level = 1; level < levels; ++level) {
    tops[level] = add_rows<2>(folds, (elements + 1) / 2, elements / 2, folds + elements);
    folds += elements;
    elements /= 2;
  }
}

/// Neighbouring chains share most of their limits, which take microseconds to solve for.
struct KnownLimit {
  int adds;
  int elements;
  float limit;
};

std::vector<std::uint8_t> profile_of(std::span<const float> fold) {
  const auto [lowest, highest] = std::ranges::minmax(fold);
  const float scale = highest > lowest ? 255 / (highest - lowest) : 0;
  std::vector<std::uint8_t> profile;
  for (const float value : fold) profile.push_back(static_cast<std::uint8_t>((value - lowest) * scale));
  return profile;
}

}  // namespace

int FoldLayout::levels() const { return std::max(1, static_cast<int>(std::bit_width<unsigned>(length)) - 4); }

int FoldLayout::chain_count() const {
  int count = 0;
  for (int n = 3; n <= 5; ++n) count += highest_p(n) - lowest_p(n) + 1;
  return count;
}

Chain FoldLayout::chain(int number) const {
  int n = 3;
  for (; n < 5 && highest_p(n) - number < lowest_p(n); ++n) number -= highest_p(n) - lowest_p(n) + 1;
  return {n, highest_p(n) - number};
}

float fold_limit(double pulse_thresh, int adds, int elements) {
  return inverse_log_tail(static_cast<float>(-pulse_thresh - std::log(elements)), static_cast<float>(adds));
}

PulseFinder::PulseFinder(const Parameters& parameters, int length)
    : layout_{length},
      pulse_thresh_(parameters.pulse_thresh),
      display_thresh_(static_cast<float>(parameters.pulse_display_thresh)),
      pot_length_(parameters.pulse_pot_length) {
  for (int n = 3; n <= 5; ++n) {
    for (int level = 0; level < layout_.levels(); ++level) {
      const int fewest_elements = std::max(layout_.lowest_p(n) / (n - 1) >> level, 1);
      lowest_limit_[n - 3][level] = fold_limit(pulse_thresh_, n << level, fewest_elements) * limit_slack;
    }
  }
}

float PulseFinder::least_sum(int n, int level, float score) const {
  const int adds = n << level;
  return (lowest_limit_[n - 3][level] - adds) * score + adds;
}

WindowPulses PulseFinder::find(std::span<const float> window, ChainRange chains, float bar) const {
  WindowPulses found;
  const float mean = mean_of(window);
  if (!(mean > 0)) return found;
  const int levels = layout_.levels();
  std::vector<float> folds(window.size());
  std::array<float, max_levels> tops{};
  std::array<KnownLimit, max_levels> limits{};
  float greatest_excess = 0;

  const int last = std::min(chains.last, layout_.chain_count() - 1);
  for (int number = chains.first; number <= last; ++number) {
    const Chain chain = layout_.chain(number);
    fold_chain(window.data(), chain, levels, folds.data(), tops.data());
    const float wanted = std::clamp(found.best ? std::max(bar, found.best->score()) : bar, display_thresh_, 1.F);
    const float* next_fold = folds.data();
    for (int level = 0; level < levels; ++level) {
      const std::span fold(next_fold, chain.elements(level));
      next_fold += fold.size();
      const int adds = chain.n << level;
      if (tops[level] < least_sum(chain.n, level, wanted) * mean) continue;

      const int elements = static_cast<int>(fold.size());
      KnownLimit& known = limits[level];
      if (known.adds != adds || known.elements != elements) {
        known = {adds, elements, fold_limit(pulse_thresh_, adds, elements)};
      }
      const float limit = known.limit;
      if (!(tops[level] > ((limit - adds) * display_thresh_ + adds) * mean)) continue;
      const float height = tops[level] / adds;
      const float threshold = limit / adds * mean;
      const float root = std::sqrt(static_cast<float>(adds));
      const Pulse pulse{.peak_power = height / mean - 1,
                        .mean_power = mean,
                        .period = std::ldexp(chain.p / (chain.n - 1.0), -level),
                        .snr = (height - mean) * root / mean,
                        .thresh = (threshold - mean) * root / mean,
                        .profile_length = elements};
      const auto keep = [&](std::optional<Pulse>& place) {
        place = pulse;
        if (elements < pot_length_) place->profile = profile_of(fold);
      };
      if (!found.best || pulse.score() > found.best->score()) keep(found.best);
      if (height - threshold > greatest_excess) {
        greatest_excess = height - threshold;
        keep(found.logged);
      }
    }
  }
  return found;
}

}  // namespace mb
