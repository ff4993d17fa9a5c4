#include "cpu/gaussian_screen.hpp"

#include <algorithm>
#include <cmath>

#include "science/statistics.hpp"
#include "science/vectorised.hpp"

namespace mb::cpu {
namespace {

constexpr int lanes = GaussianScreen::lanes;
using Row = GaussianScreen::Row;
using Strip = GaussianScreen::Strip;

/// The noise's square root magnifies the model's last bit into up to 2e-4 of a chi-square.
constexpr float chisqr_rounding = 5e-4F;

/// How far a peak over its floor can be off.
float slack_of(float ratio, float margin) { return 2 * margin * (1 + std::abs(ratio)); }

/// With fewer bins than lanes, the other lanes keep what they held.
VECTORISED void gather(const float* powers, int fft_length, int spectra_per_step, Strip& strip) {
  const int width = std::min(fft_length, lanes);
  for (Row& row : strip.sums) {
    std::array<double, lanes> sums{};
    for (int spectrum = 0; spectrum < spectra_per_step; ++spectrum, powers += fft_length) {
      __builtin_prefetch(powers + lanes);
      __builtin_prefetch(powers + lanes + lanes / 2);
      if (width == lanes) {
        SIDE_BY_SIDE
        for (int lane = 0; lane < lanes; ++lane) sums[lane] += powers[lane];
      } else {
        for (int lane = 0; lane < width; ++lane) sums[lane] += powers[lane];
      }
    }
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) row[lane] = static_cast<float>(sums[lane]);
  }
}

INLINE void add_scaled(Row& to, const Row& a, float factor, const Row& b) {
  SIDE_BY_SIDE
  for (int lane = 0; lane < lanes; ++lane) to[lane] = a[lane] + factor * b[lane];
}

VECTORISED void estimate_peaks(const GaussianModel& model, float least_ratio, Strip& strip) {
  const int length = model.length;
  for (int i = 0; i < length; ++i) add_scaled(strip.before[i + 1], strip.before[i], 1, strip.sums[i]);
  for (int i = length - 1; i >= 0; --i) add_scaled(strip.after[i], strip.after[i + 1], 1, strip.sums[i]);
  std::ranges::fill(strip.excess, Row{});
  for (int shift = -model.radius; shift <= model.radius; ++shift) {
    const float weight = model.weights[std::abs(shift)];
    for (int offset = std::max(-shift, 0); offset < std::min(length - shift, length); ++offset) {
      add_scaled(strip.excess[offset], strip.excess[offset], weight, strip.sums[offset + shift]);
    }
  }
  strip.highest_excess.fill(-INFINITY);
  strip.lowest_floor.fill(INFINITY);

  for (int offset = model.first_offset; offset < length - model.first_offset; ++offset) {
    const int floor_ends = std::max(offset - 2 * model.radius, 0);
    const int floor_resumes = std::min(offset + 2 * model.radius + 1, length);
    const int floor_steps = floor_ends + length - floor_resumes;
    if (floor_steps == 0) continue;
    float weights = 0;
    for (int i = std::max(offset - model.radius, 0); i <= std::min(offset + model.radius, length - 1); ++i) {
      weights += model.weights[std::abs(i - offset)];
    }
    const float per_step = 1.F / floor_steps;
    const float floors_needed = weights + least_ratio / model.peak_scale;
    SIDE_BY_SIDE
    for (int lane = 0; lane < lanes; ++lane) {
      const float floor = (strip.before[floor_ends][lane] + strip.after[floor_resumes][lane]) * per_step;
      const float excess = strip.excess[offset][lane] - floor * floors_needed;
      const float highest = strip.highest_excess[lane];
      const float lowest = strip.lowest_floor[lane];
      strip.excess[offset][lane] = excess;
      strip.highest_excess[lane] = excess > highest ? excess : highest;
      strip.lowest_floor[lane] = floor < lowest ? floor : lowest;
    }
  }
}

}  // namespace

GaussianScreen::GaussianScreen(const Parameters& parameters) : model_(parameters), bounds_(model_), strip_{} {
  strip_.sums.resize(model_.length);
  strip_.before.resize(model_.length + 1);
  strip_.after.resize(model_.length + 1);
  strip_.excess.resize(model_.length);
}

void GaussianScreen::screen(const PairPowers& pair, Finds& finds, Pacer& pacer) {
  const int spectra_per_step = static_cast<int>(pair.powers.size()) / pair.fft_length / model_.length;
  bounds_.set_bar(finds.bar(Kind::gaussian));
  const float least_ratio = bounds_.least_peak(spectra_per_step);
  for (int first = 0; first < pair.fft_length; first += lanes) {
    pacer.spend(lanes * spectra_per_step * model_.length);
    gather(&pair.powers[first], pair.fft_length, spectra_per_step, strip_);
    estimate_peaks(model_, least_ratio - slack_of(least_ratio, Precision::widest_margin), strip_);
    const int first_lane = first == 0 ? 1 : 0;
    const int end_lane = std::min(lanes, pair.fft_length);
    const float faintest = *std::min_element(&strip_.lowest_floor[first_lane], strip_.lowest_floor.data() + end_lane);
    const float margin = pair.precision.margin(faintest / spectra_per_step);
    for (int lane = first_lane; lane < end_lane; ++lane) {
      if (!(strip_.highest_excess[lane] >= 0)) continue;
      pacer.spend(model_.length * model_.length);
      fit_bin(pair.pair, first + lane, spectra_per_step, margin, finds);
    }
  }
}

float GaussianScreen::least_null(double chisqr) const {
  int band = GaussianBounds::bands - 1;
  while (bounds_.band_start(band) > chisqr) --band;
  return bounds_.least_null(band);
}

void GaussianScreen::fit_bin(int pair, int bin, int spectra_per_step, float margin, Finds& finds) const {
  const int lane = bin % lanes;
  const std::vector<float> profile = gaussian_profile({strip_.sums[0].data(), strip_.sums.size() * lanes}, lanes, lane);
  const float top = largest_of(profile);
  if (!(top * (1 + margin) >= model_.power_thresh)) return;

  Candidate candidate{.kind = Kind::gaussian,
                      .pair = pair,
                      .line = bin,
                      .may_log = false,
                      .ceiling = -INFINITY,
                      .claim = Claim{top, top * margin}};
  for (int offset = model_.first_offset; offset < model_.length - model_.first_offset; ++offset) {
    if (!(strip_.excess[offset][lane] >= 0)) continue;
    const Gaussian fit = fit_gaussian(model_, profile, spectra_per_step, offset);
    const float ratio = fit.peak / fit.floor;
    const float slack = slack_of(ratio, margin);
    // The root of a chi-square is a distance, so it moves no further than the profile and the model do.
    const auto moved = [&](float chisqr, float direction) {
      const float root = std::sqrt(chisqr);
      const float step = root * (margin + chisqr_rounding) + slack * std::sqrt(static_cast<float>(spectra_per_step));
      return std::pow(std::max(root + direction * step, 0.F), 2);
    };
    const double lowest_chisqr = moved(fit.chisqr, -1);
    const double highest_null = moved(fit.null_chisqr, 1);
    if (!(lowest_chisqr <= model_.chisqr_thresh)) continue;
    const bool may_log = ratio + slack >= model_.peak_thresh && highest_null >= model_.null_thresh;
    if (!may_log && highest_null < least_null(lowest_chisqr)) continue;
    candidate.may_log |= may_log;
    candidate.ceiling = std::max(candidate.ceiling, static_cast<float>(model_.score(lowest_chisqr, highest_null)));
  }
  if (candidate.ceiling > -INFINITY) finds.add(candidate);
}

}  // namespace mb::cpu
