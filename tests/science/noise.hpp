#pragma once

#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

#include "science/parameters.hpp"

namespace mb::test {

/// The powers of noise, with mean 1.
inline std::vector<float> noise_powers(int count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> powers(count);
  for (float& power : powers) power = static_cast<float>(-std::log((random() + 0.5) / 0x1p32));
  return powers;
}

/// Complex Gaussian noise of unit power.
inline std::vector<Sample> noise_samples(int count, unsigned seed) {
  std::mt19937 random(~seed);
  std::vector<Sample> samples;
  for (const double power : noise_powers(count, seed)) {
    samples.emplace_back(std::polar(std::sqrt(power), 2 * std::numbers::pi * random() / 0x1p32));
  }
  return samples;
}

/// Adds a tone that starts at `frequency` turns a sample, and that a chirp with this coefficient holds there.
inline void add_tone(std::span<Sample> samples, double amplitude, double frequency, double coefficient = 0) {
  for (std::size_t n = 0; n < samples.size(); ++n) {
    samples[n] += Sample(std::polar(amplitude, -2 * std::numbers::pi * (frequency + coefficient * n) * n));
  }
}

}  // namespace mb::test
