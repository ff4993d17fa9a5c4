#pragma once

#include <array>
#include <vector>

#include "science/gaussians.hpp"

namespace mb {

/// What a Gaussian fit must have in order to be logged or to reach a score: cheap tests for a screen.
///
/// The lowest peak comes from this. With z the profile's excess over its floor, y the model's, and each square
/// divided by the noise, null_chisqr - chisqr is in proportion to |y|² + 2 y·(z - y). The peak is a weighted mean of z,
/// which fixes the part of z - y along those weights; the fit's chisqr bounds the rest (Cauchy-Schwarz). So a low peak
/// cannot lift null_chisqr far above chisqr. Among noise, about one offset in 20,000 has a peak high enough.
class GaussianBounds {
 public:
  static constexpr int bands = 8;

  explicit GaussianBounds(const GaussianModel& model);

  /// An infinite bar asks for logged fits only.
  void set_bar(float bar);

  /// The bands divide chisqr, from 0 up to its threshold.
  float band_start(int band) const;
  /// No fit in this band or a later one reaches the bar with a lower null_chisqr.
  float least_null(int band) const { return least_null_[band]; }
  /// No fit with a lower peak over its floor is logged or reaches the bar, once the gate is set.
  float least_peak(int spectra_per_step) const;

 private:
  /// For one peak: the squares' sums differ by at most base + spread × the square root of the fit's.
  struct Lift {
    double peak;
    double base;
    double spread;
  };

  Lift lift_of(double peak) const;

  const GaussianModel& model_;
  std::vector<Lift> lifts_;  ///< by rising peak
  float bar_;
  std::array<float, bands> least_null_{};
};

}  // namespace mb
