#include "tests/search/borderline.hpp"

#include <fmt/core.h>

#include <bit>
#include <functional>
#include <numbers>

#include "science/autocorrelations.hpp"
#include "science/gaussians.hpp"
#include "science/geometry.hpp"
#include "science/pulses.hpp"
#include "science/triplets.hpp"
#include "synthesis/standard.hpp"
#include "tests/search/scene.hpp"

namespace mb::test {
namespace {

constexpr int series_fft_length = 32;

/// Plants at 1e-4 above the least strength at which `plant` says that its signal is logged.
/// Returns false if it is not logged at `most`.
bool plant_barely(float most, const std::function<bool(float)>& plant) {
  if (!plant(most)) return false;
  float too_weak = 0;
  for (int step = 0; step < 22; ++step) {
    const float middle = (too_weak + most) / 2;
    (plant(middle) ? most : too_weak) = middle;
  }
  return plant(most * 1.0001F);
}

Parameters without_autocorrelations(int samples, double angle_range) {
  Parameters parameters = standard_parameters(samples, angle_range);
  parameters.autocorr_fftlen = 0;
  return parameters;
}

/// The last bin, the first ones, and every other one between.
bool holds_signal(int bin) { return bin < 4 || bin % 2 == 1; }

void add_beside_bins(Scene& scene, const Interference& interference) {
  const int burst = scene.random_below(scene.spectra());
  for (int bin = 0; bin < scene.fft_length; ++bin) {
    if (bin == 0 || !holds_signal(bin)) scene.power(burst, bin) *= interference.burst;
  }
  for (int s = 0; s < scene.spectra(); ++s) scene.power(s, 0) += interference.tone;
}

/// Its windows have this length. Unless that is a power of two, several of them overlap.
Scene scene_of_windows(int length, unsigned seed, int fft_length = series_fft_length) {
  const int spectra = std::max(static_cast<int>(std::bit_ceil<unsigned>(length)), 4096 / fft_length);
  Parameters parameters = without_autocorrelations(spectra * fft_length, 0);
  parameters.true_angle_range = beam_width(parameters) * spectra / length;
  parameters.pot_max_slew = 0;
  return {parameters, fft_length, seed};
}

/// Raises the elements that `choose` returns, in one window of each bin that holds a signal.
Borderline plant_in_windows(Scene& scene, Kind kind, const Interference& interference,
                            const std::function<std::vector<int>(int bin)>& choose,
                            const std::function<bool(std::span<const float>)>& is_logged) {
  const Windows windows = windows_of(scene.parameters, scene.fft_length);
  int planted = 0;
  for (int bin = 1; bin < scene.fft_length; ++bin) {
    if (!holds_signal(bin)) continue;
    std::vector<float> series = scene.bin(bin);
    const int start = windows.start(scene.edge_or_any({0, windows.count() - 1}, 0, windows.count() - 1));
    const std::span<float> window = std::span(series).subspan(start, windows.length);
    const std::vector<int> elements = choose(bin);
    // Equal elements are the hardest for a screen that looks for large ones first.
    const bool equal = kind == Kind::triplet || scene.random_below(2) == 0;
    const std::vector<float> noise(window.begin(), window.end());
    const bool logged = plant_barely(300, [&](float strength) {
      for (const int t : elements) window[t] = strength * (equal ? 1 : noise[t]);
      return is_logged(window);
    });
    if (logged) scene.set_bin(bin, series);
    planted += logged ? 1 : 0;
  }
  add_beside_bins(scene, interference);
  return {fmt::format("{}s in windows of {}, {}", name_of(kind), windows.length, interference.name), kind, planted,
          scene.subject()};
}

}  // namespace

const std::vector<Interference>& interferences() {
  static const std::vector<Interference> all{{"alone", 0, 1},
                                             {"beside a tone", 6e3, 1},
                                             {"beside a burst", 0, 400},
                                             {"beside a strong tone", 1e5, 1},
                                             {"beside an overwhelming tone", 3e7, 1}};
  return all;
}

Borderline borderline_spikes(int fft_length, const Interference& interference, unsigned seed) {
  Scene scene(without_autocorrelations(std::max(4 * fft_length, 8192), 0), fft_length, seed);
  scene.parameters.triplet_max = 0;
  int planted = 0;
  for (int s = 0; s < scene.spectra(); s += 1 + (s > 2 && s + 12 < scene.spectra() ? 8 : 0)) {
    const int bin = scene.edge_or_any({1, fft_length / 2, fft_length - 1}, 1, fft_length - 1);
    // A burst is a spectrum much louder than the others, which make the next one faint.
    if (s == 1)
      for (float& power : scene.spectrum(s)) power *= interference.burst;
    scene.power(s, 0) += interference.tone;
    planted += plant_barely(1e3F * (interference.burst + interference.tone), [&](float strength) {
      scene.power(s, bin) = strength;
      return find_spikes(scene.spectrum(s), 1).at(0).power > scene.parameters.spike_thresh;
    });
  }
  return {fmt::format("spikes at length {}, {}", fft_length, interference.name), Kind::spike, planted, scene.subject()};
}

Borderline borderline_autocorrelations(int fft_length, const Interference& interference, unsigned seed, int spectra) {
  Scene scene(standard_parameters(spectra * fft_length, 0), fft_length, seed);
  scene.parameters.autocorr_fftlen = fft_length;
  AutocorrelationFinder finder(fft_length);
  int planted = 0;
  for (int s = 0; s < scene.spectra(); ++s) {
    const int delay = scene.edge_or_any({1, 64, 128, 256, fft_length / 4, fft_length / 2 - 1}, 1, fft_length / 2 - 1);
    // A much stronger tone would itself be an autocorrelation at every delay.
    scene.power(s, scene.random_below(fft_length)) += std::min<float>(interference.tone, fft_length / 50.F);
    std::vector<float> noise(scene.spectrum(s).begin(), scene.spectrum(s).end());
    std::vector<float> ripple(fft_length);
    for (int k = 0; k < fft_length; ++k) ripple[k] = std::cos(std::numbers::pi * delay * (k + 0.5) / fft_length);
    planted += plant_barely(1, [&](float depth) {
      for (int k = 0; k < fft_length; ++k)
        scene.power(s, k) = noise[k] * (1 + depth * ripple[k]) * (s == 1 ? interference.burst : 1);
      return finder.find(scene.spectrum(s), 1).at(0).power > scene.parameters.autocorr_thresh;
    });
  }
  return {fmt::format("autocorrelations at length {}, {}", fft_length, interference.name), Kind::autocorr, planted,
          scene.subject()};
}

Borderline borderline_gaussians(int spectra_per_step, double angle_range, const Interference& interference,
                                unsigned seed) {
  const int fft_length = spectra_per_step > 4 ? series_fft_length : 512;
  Scene scene(without_autocorrelations(64 * spectra_per_step * fft_length, angle_range), fft_length, seed);
  scene.gaussians = true;
  scene.parameters.triplet_max = 0;
  // Steps of many spectra vary so little that only a lower threshold leaves room for a borderline peak.
  if (spectra_per_step > 4) scene.parameters.gauss_peak_power_thresh = scene.parameters.gauss_power_thresh = 1.5;
  const GaussianModel model(scene.parameters);
  const int last = model.length - model.first_offset - 1;
  int planted = 0;
  for (int bin = 1; bin < fft_length; ++bin) {
    if (!holds_signal(bin)) continue;
    const int offset = scene.edge_or_any({model.first_offset, last, 15, 16}, model.first_offset, last);
    const std::vector<float> noise = scene.bin(bin);
    std::vector<float> series = noise;
    const auto plant = [&](float peak) {
      for (std::size_t s = 0; s < series.size(); ++s) {
        series[s] = noise[s] + peak * model.weights[std::abs(static_cast<int>(s) / spectra_per_step - offset)];
      }
      bool gate_set = true;
      const std::vector<float> profile = gaussian_profile(sum_over_time(series, 1, model.length), 1, 0);
      return std::ranges::any_of(find_gaussians(model, profile, spectra_per_step, gate_set), &Gaussian::logged);
    };
    // Too strong a peak does not fit either.
    const bool logged = std::ranges::any_of(std::array{2.F, 3.F, 4.5F, 7.F, 10.F, 15.F, 22.F, 33.F},
                                            [&](float most) { return plant_barely(most, plant); });
    if (logged) scene.set_bin(bin, series);
    planted += logged ? 1 : 0;
  }
  add_beside_bins(scene, interference);
  return {fmt::format("Gaussians of radius {} and {} spectra a step, {}", model.radius, spectra_per_step,
                      interference.name),
          Kind::gaussian, planted, scene.subject()};
}

Borderline borderline_triplets(int length, bool folded, const Interference& interference, unsigned seed) {
  Scene scene = scene_of_windows(length, seed);
  scene.pulses = folded;
  const auto choose = [&](int /*bin*/) -> std::vector<int> {
    const int span = scene.edge_or_any({4, 5, length - 2, length - 1}, 4, length - 1);
    const int first = scene.edge_or_any({0, length - 1 - span}, 0, length - 1 - span);
    return {first, first + (span + (span > 5 ? scene.random_below(2) : 0)) / 2, first + span};
  };
  return plant_in_windows(scene, Kind::triplet, interference, choose, [&](std::span<const float> window) {
    return !find_triplets(window, scene.parameters.triplet_thresh, 1).empty();
  });
}

Borderline borderline_pulses(int length, const Interference& interference, unsigned seed, int fft_length) {
  Scene scene = scene_of_windows(length, seed, fft_length);
  scene.pulses = true;
  if (length < 40) scene.parameters.pulse_thresh = 14;  // else no fold could reach its limit
  const FoldLayout layout{length};
  const PulseFinder finder(scene.parameters, length);
  int number = 0;
  int level = 0;
  const auto choose = [&](int /*bin*/) {
    const int of_3 = layout.highest_p(3) - layout.lowest_p(3) + 1;
    const int of_4 = layout.highest_p(4) - layout.lowest_p(4) + 1;
    const int last = layout.chain_count() - 1;
    number = scene.edge_or_any({0, of_3 - 1, of_3, of_3 + of_4 - 1, of_3 + of_4, last}, 0, last);
    level = (level + 1) % layout.levels();
    const Chain chain = layout.chain(number);
    const int size = chain.elements(level);
    const int phase = scene.edge_or_any({0, size / 2, size - 1}, 0, size - 1);
    std::vector<int> elements(chain.n);
    for (int m = 0; m < chain.n; ++m) elements[m] = phase + chain.row_start(m);
    for (int before = 0; before < level; ++before) {
      for (int i = 0; i < chain.n << before; ++i) elements.push_back(elements[i] + (chain.elements(before) + 1) / 2);
    }
    return elements;
  };
  return plant_in_windows(scene, Kind::pulse, interference, choose, [&](std::span<const float> window) {
    return finder.find(window, {number, number}, 1).logged.has_value();
  });
}

}  // namespace mb::test
