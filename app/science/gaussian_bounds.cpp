#include "science/gaussian_bounds.hpp"

#include <algorithm>
#include <cmath>

namespace mb {
namespace {

constexpr double peak_step = 1.04;
constexpr double highest_peak = 12;  // noise never gets there, so a higher bound would save nothing

}  // namespace

GaussianBounds::GaussianBounds(const GaussianModel& model) : model_(model), bar_(NAN) {
  double peak = model.gate;
  do {
    lifts_.push_back(lift_of(peak));
    peak = std::max(peak, 0.1) * peak_step;
  } while (peak < highest_peak);
}

GaussianBounds::Lift GaussianBounds::lift_of(double peak) const {
  std::vector<double> noises;
  for (const float weight : model_.weights) noises.push_back(2 * std::sqrt(peak * weight) + 1);
  Lift lift{peak, 0, 0};
  // The later offsets mirror these.
  for (int offset = model_.first_offset; 2 * offset < model_.length; ++offset) {
    double model_square = 0;
    double weights_square = 0;
    double overlap = 0;
    for (int i = 0; i < model_.length; ++i) {
      const int distance = std::abs(i - offset);
      const double weight = model_.weights[distance];
      model_square += peak * weight * peak * weight / noises[distance];
      if (distance > model_.radius) continue;
      weights_square += weight * weight * noises[distance];
      overlap += peak * weight * weight;
    }
    const double misfit_along_weights = peak / model_.peak_scale - overlap;
    lift.base = std::max(lift.base, model_square + 2 * overlap / weights_square * misfit_along_weights);
    lift.spread =
        std::max(lift.spread, 2 * std::sqrt(std::max(model_square - overlap * overlap / weights_square, 0.0)));
  }
  return lift;
}

float GaussianBounds::band_start(int band) const {
  // Below about 1 the score no longer depends on chisqr.
  return band == 0 ? 0 : model_.chisqr_thresh * (0.7F + 0.3F * band / bands);
}

void GaussianBounds::set_bar(float bar) {
  if (bar == bar_) return;
  bar_ = bar;
  for (int band = 0; band < bands; ++band) {
    float too_low = 0;
    float enough = 64;
    for (int step = 0; step < 16; ++step) {
      const float middle = (too_low + enough) / 2;
      (model_.score(band_start(band), middle) < bar ? too_low : enough) = middle;
    }
    least_null_[band] = std::isinf(bar) ? bar : too_low;
  }
}

float GaussianBounds::least_peak(int spectra_per_step) const {
  const double to_reduced = static_cast<double>(spectra_per_step) / model_.length;
  const auto may_matter = [&](const Lift& lift) {
    for (int band = 0; band < bands; ++band) {
      const double chisqr = band_start(band + 1);
      const double highest_null = chisqr + to_reduced * (lift.base + lift.spread * std::sqrt(chisqr / to_reduced));
      if (highest_null >= std::min(least_null_[band], model_.null_thresh)) return true;
    }
    return false;
  };
  const auto first = std::find_if(lifts_.begin() + 1, lifts_.end(), may_matter);
  return static_cast<float>((first - 1)->peak);
}

}  // namespace mb
