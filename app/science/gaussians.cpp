#include "science/gaussians.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "science/geometry.hpp"
#include "science/statistics.hpp"
#include "science/vectorised.hpp"

namespace mb {
namespace {

/// The log of the chance of this reduced chi-square or more, with so many fitted values.
double chisqr_tail(int length, int fitted, double reduced) {
  const double a = (length - fitted) / 2.0;
  return log_tail(a, std::max(reduced * length / 2, a + 1));
}

/// Fills in floor and peak. They are NaN if no element lies far enough out for a floor.
Gaussian estimate(const GaussianModel& model, std::span<const float> profile, int offset) {
  float outside = 0;
  int count = 0;
  for (int i = 0; i < model.length; ++i) {
    if (std::abs(i - offset) <= 2 * model.radius) continue;
    outside += profile[i];
    ++count;
  }
  const float floor = outside / count;
  float excess = 0;
  for (int i = std::max(offset - model.radius, 0); i <= std::min(offset + model.radius, model.length - 1); ++i) {
    excess += (profile[i] - floor) * model.weights[std::abs(i - offset)];
  }
  return {.offset = offset, .peak = excess * model.peak_scale, .floor = floor};
}

VECTORISED void add_chi_squares(const GaussianModel& model, std::span<const float> profile, int spectra_per_step,
                                Gaussian& fit) {
  constexpr int run = 64;
  std::array<float, run> weights;
  std::array<float, run> misfits;
  std::array<float, run> null_misfits;
  double misfit = 0;
  double null_misfit = 0;
  for (int first = 0; first < model.length; first += run) {
    const int count = std::min(run, model.length - first);
    for (int i = 0; i < count; ++i) weights[i] = model.weights[std::abs(first + i - fit.offset)];
    for (int i = 0; i < count; ++i) {
      // The square root magnifies the last bit of `expected`, so it keeps the stock application's form.
      const float expected = (fit.floor + fit.peak * weights[i]) / fit.floor;
      const float noise = 2 * std::sqrt((expected < 1 ? 1 : expected) - 1) + 1;
      const float seen = profile[first + i] / fit.floor;
      misfits[i] = (seen - expected) * (seen - expected) / noise;
      null_misfits[i] = (seen - 1) * (seen - 1) / noise;
    }
    misfit += sum_of(std::span(misfits).first(count));
    null_misfit += sum_of(std::span(null_misfits).first(count));
  }
  fit.chisqr = static_cast<float>(misfit * spectra_per_step / model.length);
  fit.null_chisqr = static_cast<float>(null_misfit * spectra_per_step / model.length);
}

/// Where a running sum suggests that the peak is.
int likeliest_offset(const GaussianModel& model, std::span<const float> profile) {
  int end = 0;
  float highest = 0;
  for (int i = 0; i < model.length; ++i) {
    float sum = 0;
    for (int j = std::max(i - model.radius + 1, 0); j <= i; ++j) sum += profile[j];
    if (sum > highest) {
      highest = sum;
      end = i;
    }
  }
  return std::clamp(end - model.radius / 2, model.first_offset, model.length - model.first_offset - 1);
}

VECTORISED void accumulate(std::span<const float> spectra, std::span<double> sums) {
  for (std::size_t start = 0; start < spectra.size(); start += sums.size()) {
    for (std::size_t bin = 0; bin < sums.size(); ++bin) sums[bin] += spectra[start + bin];
  }
}

}  // namespace

GaussianModel::GaussianModel(const Parameters& parameters)
    : length(parameters.gauss_pot_length),
      sigma(static_cast<float>(beam_width(parameters) / 2.35482 / (parameters.true_angle_range / length))),
      radius(round_half_up(std::min<double>(sigma, length))),
      first_offset(round_half_up(std::min<double>(length, parameters.pot_t_offset * sigma))),
      weights(length + 1),
      power_thresh(static_cast<float>(parameters.gauss_power_thresh)),
      gate(static_cast<float>(parameters.gauss_peak_power_thresh / 3)),
      peak_thresh(static_cast<float>(parameters.gauss_peak_power_thresh)),
      chisqr_thresh(static_cast<float>(parameters.gauss_chi_sq_thresh)),
      null_thresh(parameters.gauss_null_chi_sq_thresh != 0 ? parameters.gauss_null_chi_sq_thresh : 1.89) {
  double sum = 0;
  for (int d = 0; d <= length; ++d) {
    weights[d] = static_cast<float>(std::exp(-0.693 * d * d / (static_cast<double>(sigma) * sigma)));
    if (d <= radius) sum += d == 0 ? weights[d] : 2 * weights[d];
  }
  peak_scale = static_cast<float>(1 / sum);
  score_base = chisqr_tail(length, 1, null_thresh) - chisqr_tail(length, 2, chisqr_thresh);
}

double GaussianModel::score(double chisqr, double null_chisqr) const {
  return score_base + chisqr_tail(length, 2, chisqr) - chisqr_tail(length, 1, null_chisqr);
}

std::vector<float> sum_over_time(std::span<const float> spectra, int fft_length, int length) {
  const std::size_t spectra_per_step = spectra.size() / fft_length / length;
  if (spectra_per_step == 1) return {spectra.begin(), spectra.begin() + length * fft_length};
  const std::size_t step_size = spectra_per_step * fft_length;
  std::vector<float> all(static_cast<std::size_t>(length) * fft_length);
  std::vector<double> sums(fft_length);
  for (int step = 0; step < length; ++step) {
    std::ranges::fill(sums, 0);
    accumulate(spectra.subspan(step * step_size, step_size), sums);
    std::ranges::copy(sums, all.begin() + static_cast<std::ptrdiff_t>(step) * fft_length);
  }
  return all;
}

std::vector<float> gaussian_profile(std::span<const float> sums, int fft_length, int bin) {
  std::vector<float> profile(sums.size() / fft_length);
  for (std::size_t step = 0; step < profile.size(); ++step) profile[step] = sums[step * fft_length + bin];
  const float mean = mean_of(profile);
  for (float& value : profile) value = mean > 0 ? value / mean : 0;
  return profile;
}

Gaussian fit_gaussian(const GaussianModel& model, std::span<const float> profile, int spectra_per_step, int offset) {
  Gaussian fit = estimate(model, profile, offset);
  add_chi_squares(model, profile, spectra_per_step, fit);
  return fit;
}

std::vector<Gaussian> find_gaussians(const GaussianModel& model, std::span<const float> profile, int spectra_per_step,
                                     bool& gate_set) {
  std::vector<Gaussian> fits;
  if (2 * model.first_offset >= model.length || !(largest_of(profile) > model.power_thresh)) return fits;
  if (gate_set) {
    const Gaussian guess = estimate(model, profile, likeliest_offset(model, profile));
    if (guess.peak < guess.floor * model.gate / 2) return fits;
  }
  for (int offset = model.first_offset; offset < model.length - model.first_offset; ++offset) {
    Gaussian fit = estimate(model, profile, offset);
    if (!(fit.peak >= fit.floor * (gate_set ? model.gate : 0))) continue;
    gate_set = true;
    add_chi_squares(model, profile, spectra_per_step, fit);
    if (!(fit.chisqr <= model.chisqr_thresh)) continue;
    fit.logged = fit.peak >= fit.floor * model.peak_thresh && fit.null_chisqr >= model.null_thresh;
    fits.push_back(fit);
  }
  return fits;
}

}  // namespace mb
