#include "synthesis/plant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "science/geometry.hpp"
#include "science/plan.hpp"

namespace mb {
namespace {

double spectrum_seconds(const Parameters& parameters, int fft_length) { return fft_length / parameters.sample_rate; }

/// The d at which a Gaussian's power is halved, in seconds.
double half_width(const Parameters& parameters) {
  return beam_width(parameters) / 2.35482 / parameters.true_angle_range * duration(parameters);
}

/// The length at which a window holds about `spectra` spectra, or more.
int length_for_window(const Parameters& parameters, int spectra) {
  const std::vector<int> lengths = fft_lengths(parameters);
  const auto found = std::find_if(lengths.rbegin(), lengths.rend(),
                                  [&](int length) { return windows_of(parameters, length).length >= spectra; });
  return found != lengths.rend() ? *found : lengths.front();
}

int typical_length(const Parameters& parameters, Kind kind) {
  if (kind == Kind::spike) return fft_lengths(parameters).back() / 2;
  if (kind == Kind::autocorr) return parameters.autocorr_fftlen;
  if (kind == Kind::gaussian) return parameters.nsamples / parameters.gauss_pot_length;
  return length_for_window(parameters, 128);
}

void check(const Parameters& parameters, const Plant& plant) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw InputError(fmt::format("the planted {} needs {}", name_of(plant.kind), what));
  };
  require(plant.fft_length >= 2 && plant.fft_length <= parameters.nsamples &&
              std::has_single_bit<unsigned>(plant.fft_length),
          fmt::format("an FFT length that is a power of two from 2 to {}", parameters.nsamples));
  const double seconds = duration(parameters);
  const double spectrum = spectrum_seconds(parameters, plant.fft_length);
  require(plant.strength >= 0 && plant.strength <= 1e15, "a strength from 0 to 1e15");
  require(std::abs(plant.frequency) <= parameters.sample_rate / 2,
          fmt::format("a frequency within {:g} Hz of the base", parameters.sample_rate / 2));
  require(std::abs(plant.chirp_rate) <= 1e6, "a chirp rate within 1e6 Hz/s");
  require(plant.time >= 0 && plant.time < seconds, fmt::format("a time from 0 to {:g} s", seconds));
  if (plant.kind == Kind::triplet || plant.kind == Kind::pulse) {
    require(plant.period >= spectrum && plant.period <= seconds,
            fmt::format("a period from {:g} to {:g} s", spectrum, seconds));
  }
  if (plant.kind == Kind::triplet) {
    require(plant.time >= plant.period && plant.time + plant.period < seconds,
            "a time at least one period from both ends");
  }
  if (plant.kind == Kind::autocorr) {
    require(plant.delay > 0 && plant.delay < spectrum / 2, fmt::format("a delay between 0 and {:g} s", spectrum / 2));
  }
}

/// The search's transform has the plus sign, so a tone of positive frequency turns clockwise.
std::complex<double> tone(double frequency, double chirp_rate, double seconds) {
  const double turns = (frequency + chirp_rate * seconds / 2) * seconds;
  return std::polar(1.0, -2 * std::numbers::pi * (turns - std::floor(turns)));
}

class Planter {
 public:
  Planter(const Parameters& parameters, const Plant& plant, std::span<Sample> samples)
      : plant_(plant),
        samples_(samples),
        rate_(parameters.sample_rate),
        amplitude_(std::sqrt(plant.strength / plant.fft_length)) {}

  void add_burst(double time) const {
    const std::size_t first = start_of_spectrum(time);
    for (std::size_t n = first; n < std::min(first + plant_.fft_length, samples_.size()); ++n) add_tone(n, 1);
  }

  void add_swell(double half_width) const {
    for (std::size_t n = 0; n < samples_.size(); ++n) {
      const double distance = (n / rate_ - plant_.time) / half_width;
      add_tone(n, std::exp(-0.693 / 2 * distance * distance));
    }
  }

  /// The search's cosine transform puts a lag at twice its delay, and is offset by half a bin.
  void add_echo() const {
    const int length = plant_.fft_length;
    const int lag = std::max(1, round_half_up(plant_.delay * rate_ / 2));
    const double correlation = std::min(0.5, std::sqrt(1.25 * plant_.strength / length));
    const double gain = std::tan(std::asin(2 * correlation) / 2);
    const auto echo = std::polar(gain, std::numbers::pi * lag / length);
    const std::size_t first = start_of_spectrum(plant_.time);
    const auto chirp = [&](int i) { return tone(0, plant_.chirp_rate, (first + i) / rate_); };

    std::vector<std::complex<double>> steady(length);
    for (int i = 0; i < length; ++i) steady[i] = std::complex<double>(samples_[first + i]) * std::conj(chirp(i));
    for (int i = 0; i < length; ++i) {
      samples_[first + i] = (steady[i] + echo * steady[(i + length - lag) % length]) * chirp(i) / std::hypot(1, gain);
    }
  }

 private:
  std::size_t start_of_spectrum(double time) const {
    return static_cast<std::size_t>(std::max(0.0, time) * rate_) / plant_.fft_length * plant_.fft_length;
  }

  void add_tone(std::size_t n, double gain) const {
    samples_[n] += Sample(gain * amplitude_ * tone(plant_.frequency, plant_.chirp_rate, n / rate_));
  }

  Plant plant_;
  std::span<Sample> samples_;
  double rate_;
  double amplitude_;
};

}  // namespace

Plant typical_plant(const Parameters& parameters, Kind kind, int fft_length) {
  struct Place {
    double strength, band, chirps, time;  // the last three as fractions of their range
  };
  constexpr PerKind<Place> places{
      {{{60, 0.12, 0.1, 0.2}, {40, 0, -0.05, 0.8}, {24, -0.3, 0.2, 0.5}, {7, 0.36, 0, 0.3}, {22, -0.14, 0, 0.62}}}};
  const Place& place = places[kind];

  Plant plant{kind, std::max(2, fft_length != 0 ? fft_length : typical_length(parameters, kind)), place.strength};
  const int length = plant.fft_length;
  const double spectrum = spectrum_seconds(parameters, length);
  plant.frequency = std::round(place.band * length) / spectrum;
  const double step = chirp_step(parameters, length);
  plant.chirp_rate = round_half_up(place.chirps * parameters.chirps.front().limit / step) * step;
  plant.time = (std::floor(place.time * parameters.nsamples / length) + 0.5) * spectrum;
  if (kind == Kind::triplet) plant.period = 17 * spectrum;
  if (kind == Kind::pulse) plant.period = 10 * spectrum;
  if (kind == Kind::autocorr) plant.delay = 2 * std::round(0.1 * length) / parameters.sample_rate;
  return plant;
}

void add_plant(const Parameters& parameters, const Plant& plant, std::span<Sample> samples) {
  check(parameters, plant);
  const Planter planter(parameters, plant, samples);
  switch (plant.kind) {
    case Kind::spike:
      return planter.add_burst(plant.time);
    case Kind::autocorr:
      return planter.add_echo();
    case Kind::gaussian:
      return planter.add_swell(half_width(parameters));
    case Kind::triplet:
      for (const int burst : {-1, 0, 1}) planter.add_burst(plant.time + burst * plant.period);
      return;
    case Kind::pulse:
      for (int burst = 0; std::fmod(plant.time, plant.period) + burst * plant.period < duration(parameters); ++burst) {
        planter.add_burst(std::fmod(plant.time, plant.period) + burst * plant.period);
      }
      return;
  }
}

bool is_detection_of(const Parameters& parameters, const Plant& plant, const Signal& signal) {
  if (signal.kind != plant.kind) return false;
  const double time = (signal.time - parameters.time_recorded_jd) * 86400;
  const double blur = std::max(spectrum_seconds(parameters, std::max(plant.fft_length, signal.fft_len)),
                               plant.kind == Kind::gaussian ? half_width(parameters) : 0);
  if (plant.kind != Kind::pulse && std::abs(time - plant.time) > blur) return false;
  if (plant.kind == Kind::autocorr) return std::abs(signal.delay - plant.delay) * parameters.sample_rate <= 2;
  const double frequency = parameters.base + plant.frequency + plant.chirp_rate * time;
  const double bin = parameters.sample_rate / std::min(plant.fft_length, signal.fft_len);
  return std::abs(std::remainder(signal.detection_freq - frequency, parameters.sample_rate)) <= 2 * bin;
}

}  // namespace mb
