#include "search/decoy_powers.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "science/chirp.hpp"
#include "science/fft.hpp"
#include "science/gaussians.hpp"

namespace mb {
namespace {

// Near the thresholds of real work.
constexpr float spike_power = 24;
constexpr double autocorr_height = 18;
constexpr float gaussian_peak = 5;
constexpr float triplet_power = 12;
constexpr float pulse_score = 1.003F;

constexpr int plants_of_a_kind = 6;

/// A cheaper generator, for a number for each sample.
std::uint32_t next(std::uint32_t& state) { return state = state * 1664525 + 1013904223; }

/// The elements of a window that are added into one element of a fold.
std::vector<int> folded_into(Chain chain, int level, int element) {
  std::vector<int> elements{element};
  for (; level > 0; --level) {
    const int half = ((chain.p / (chain.n - 1) >> (level - 1)) + 1) / 2;
    for (std::size_t i = elements.size(); i-- > 0;) elements.push_back(elements[i] + half);
  }
  std::vector<int> times;
  for (const int first : elements) {
    for (int m = 0; m < chain.n; ++m) times.push_back(first + round_half_up(m * chain.p / (chain.n - 1.0)));
  }
  return times;
}

}  // namespace

DecoyPowers::DecoyPowers(const Parameters& parameters, const DecoyShape& shape, std::uint64_t seed)
    : parameters_(parameters),
      length_(shape.fft_length),
      windows_(windows_of(parameters, length_)),
      random_(seed),
      powers_(parameters.nsamples) {
  auto state = static_cast<std::uint32_t>(random_());
  for (float& power : powers_) power = 0.75F + static_cast<float>(next(state)) * 0x1p-33F;

  const int spectra = std::min(windows_.spectra, plants_of_a_kind);
  const auto spectrum = [&](int i) { return (windows_.spectra - 1) * i / std::max(spectra - 1, 1); };
  for (int i = 0; i < spectra && shape.searched[Kind::autocorr]; ++i) plant_autocorrelation(spectrum(i));

  const int spike_bin = shape.searched[Kind::spike] ? take_bin() : 0;
  const int offset = shape.gauss_pot_length / 4 + below(shape.gauss_pot_length / 2);
  for (int i = 0; i < plants_of_a_kind; ++i) {
    for (const Kind kind : {Kind::pulse, Kind::triplet, Kind::gaussian}) {
      const int bin = shape.searched[kind] ? take_bin() : 0;
      if (bin == 0) continue;
      if (kind == Kind::pulse) plant_pulse(bin, i);
      if (kind == Kind::triplet) plant_triplet(bin);
      if (kind == Kind::gaussian) plant_gaussian(bin, offset);
    }
  }
  for (int i = 0; i < spectra && spike_bin != 0; ++i) {
    const int bin = take_bin();
    at(spectrum(i), bin != 0 ? bin : spike_bin) = spike_power;
    places_.push_back({Kind::spike, 0, spectrum(i)});
  }
}

int DecoyPowers::take_bin() {
  while (std::ssize(taken_bins_) < length_ - 1) {
    const int bin = 1 + below(length_ - 1);
    if (taken_bins_.insert(bin).second) return bin;
  }
  return 0;
}

void DecoyPowers::plant_autocorrelation(int spectrum) {
  const double turn = std::numbers::pi * (1 + below(length_ / 2 - 1)) / length_;
  const std::complex<double> step = std::polar(1.0, turn);
  std::complex<double> ripple = std::polar(std::min(std::sqrt(4 * autocorr_height / length_), 0.7), turn / 2);
  for (int bin = 0; bin < length_; ++bin, ripple *= step) at(spectrum, bin) += static_cast<float>(ripple.real());
  places_.push_back({Kind::autocorr, 0, spectrum});
}

void DecoyPowers::plant_gaussian(int bin, int offset) {
  const GaussianModel model(parameters_);
  const int per_step = windows_.spectra / model.length;
  for (int spectrum = 0; spectrum < per_step * model.length; ++spectrum) {
    const int distance = std::abs(spectrum / per_step - offset);
    // As jagged as noise: a close fit's chisqr would be more sensitive to rounding than the margins allow for.
    at(spectrum, bin) = (1 + gaussian_peak * model.weights[distance]) * (distance % 2 == 0 ? 1.5F : 0.5F);
  }
  places_.push_back({Kind::gaussian, 0, bin});
}

void DecoyPowers::plant_triplet(int bin) {
  const int window = below(windows_.count());
  const int period = 2 + below((windows_.length - 1) / 2 - 1);
  const int first = windows_.start(window) + below(windows_.length - 2 * period);
  for (int i = 0; i < 3; ++i) at(first + i * period, bin) = triplet_power;
  places_.push_back({Kind::triplet, 0, bin, window});
}

/// Successive numbers give each n, at the first level and at the deepest one that can reach its limit.
void DecoyPowers::plant_pulse(int bin, int number) {
  const FoldLayout layout{windows_.length};
  int index = below(layout.chain_count());
  while (layout.chain(index).n != 3 + number % 3) index = below(layout.chain_count());
  const Chain chain = layout.chain(index);
  for (int level = number % 2 == 0 ? layout.levels() - 1 : 0; level >= 0; --level) {
    const int elements = chain.p / (chain.n - 1) >> level;
    const int adds = chain.n << level;
    const float sum = adds + pulse_score * (fold_limit(parameters_.pulse_thresh, adds, elements) - adds);
    if (sum > 0.7F * windows_.length) continue;

    const int window = below(windows_.count());
    const int start = windows_.start(window);
    const std::vector<int> times = folded_into(chain, level, below(elements));
    for (const int time : times) at(start + time, bin) = 0;
    double rest = 0;
    for (int time = 0; time < windows_.length; ++time) rest += at(start + time, bin);
    // `sum` is in means of the window, which the pulse itself raises.
    for (const int time : times)
      at(start + time, bin) = static_cast<float>(sum * rest / (windows_.length - sum) / adds);
    places_.push_back({Kind::pulse, 0, bin, window, {index, index}});
    return;
  }
}

std::vector<Sample> DecoyPowers::samples(double chirp_rate) const {
  AlignedVector<Sample> bins(powers_.size());
  AlignedVector<Sample> steady(powers_.size());
  auto state = static_cast<std::uint32_t>(std::mt19937_64(random_)());
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const float part = std::sqrt(powers_[i] / 2);
    const std::uint32_t signs = next(state);
    bins[i] = {part * (1 - 2 * static_cast<int>(signs >> 31)), part * (1 - 2 * static_cast<int>(signs >> 30 & 1))};
  }
  Fft(length_, windows_.spectra, Fft::Sign::minus).run(bins.data(), steady.data());
  std::vector<Sample> samples(steady.size());
  chirp(steady, 0, -chirp_coefficient(chirp_rate, parameters_.sample_rate), samples.data());
  return samples;
}

}  // namespace mb
