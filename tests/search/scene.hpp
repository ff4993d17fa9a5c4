#pragma once

#include <random>
#include <span>
#include <vector>

#include "search/subject.hpp"

namespace mb::test {

/// The powers that one pair is to have, bin by bin. They start as noise.
class Scene {
 public:
  Scene(Parameters parameters, int fft_length, unsigned seed);

  int spectra() const { return parameters.nsamples / fft_length; }
  float& power(int spectrum, int bin) { return powers_[spectrum * fft_length + bin]; }
  std::span<float> spectrum(int spectrum) { return std::span(powers_).subspan(spectrum * fft_length, fft_length); }
  std::vector<float> bin(int bin);
  void set_bin(int bin, std::span<const float> over_time);
  /// From 0 to below `end`.
  int random_below(int end) { return std::uniform_int_distribution(0, end - 1)(random_); }
  /// One of the given values three times out of four; else any from `low` to `high`.
  int edge_or_any(std::initializer_list<int> edges, int low, int high);

  /// A plan of this pair and the one with the opposite rate, and samples that give these powers.
  Subject subject();

  Parameters parameters;
  const int fft_length;
  bool gaussians = false;
  bool pulses = false;

 private:
  std::mt19937 random_;
  std::vector<float> powers_;
};

}  // namespace mb::test
