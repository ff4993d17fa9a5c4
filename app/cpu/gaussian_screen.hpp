#pragma once

#include <array>
#include <vector>

#include "cpu/finds.hpp"
#include "cpu/pacer.hpp"
#include "cpu/pair_powers.hpp"
#include "science/gaussian_bounds.hpp"

namespace mb::cpu {

/// Estimates the peak at every offset for many bins side by side, and fits only where it is high enough to matter.
/// It leaves out the search's first guess at the offset, which no margin covers, so it never raises the bar.
class GaussianScreen {
 public:
  static constexpr int lanes = 32;
  struct alignas(64) Row : std::array<float, lanes> {};

  /// Neighbouring bins.
  struct Strip {
    std::vector<Row> sums;    ///< by step of time
    std::vector<Row> before;  ///< the total of the steps before this one
    std::vector<Row> after;   ///< the total from this step on
    std::vector<Row> excess;  ///< by offset: of the peak over the least that matters
    Row highest_excess;
    Row lowest_floor;
  };

  explicit GaussianScreen(const Parameters& parameters);
  GaussianScreen(const GaussianScreen&) = delete;
  GaussianScreen& operator=(const GaussianScreen&) = delete;

  /// Throws TooFaint or Stopped.
  void screen(const PairPowers& pair, Finds& finds, Pacer& pacer);

 private:
  float least_null(double chisqr) const;
  void fit_bin(int pair, int bin, int spectra_per_step, float margin, Finds& finds) const;

  GaussianModel model_;
  GaussianBounds bounds_;  ///< refers to the model
  Strip strip_;
};

}  // namespace mb::cpu
