#pragma once

#include <random>
#include <set>
#include <vector>

#include "science/geometry.hpp"
#include "search/decoy.hpp"

namespace mb {

/// A decoy's spectra, written power by power: an even background, too tame to hold a signal, and the plants.
class DecoyPowers {
 public:
  DecoyPowers(const Parameters& parameters, const DecoyShape& shape, std::uint64_t seed);

  const std::vector<Candidate>& places() const { return places_; }
  /// Samples that have these spectra at this chirp rate.
  std::vector<Sample> samples(double chirp_rate) const;

 private:
  float& at(int spectrum, int bin) { return powers_[spectrum * length_ + bin]; }
  int below(int limit) { return static_cast<int>(random_() % limit); }
  /// One that no other plant has, or 0.
  int take_bin();

  void plant_autocorrelation(int spectrum);
  void plant_gaussian(int bin, int offset);
  void plant_triplet(int bin);
  void plant_pulse(int bin, int number);

  const Parameters& parameters_;
  int length_;
  Windows windows_;
  std::mt19937_64 random_;
  std::vector<float> powers_;  ///< [spectrum][bin]
  std::set<int> taken_bins_;
  std::vector<Candidate> places_;
};

}  // namespace mb
