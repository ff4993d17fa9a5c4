#pragma once

#include <cmath>
#include <exception>

namespace mb::cpu {

/// The fast spectra are too rough for a part of a pair, which lies far below the rest in power.
struct TooFaint : std::exception {};

/// How far the screen's powers can lie from the measured ones.
///
/// The two transforms differ by a small fraction of the whole spectrum's amplitude, and at worst all of that falls
/// into one bin. So the margin of a bin grows with the interference in any other.
class Precision {
 public:
  /// That fraction, with a reserve: it is about 3e-7 for noise.
  static constexpr double transform_error = 1e-6;
  static constexpr float widest_margin = 5e-3F;

  /// For the very powers that are measured.
  Precision() = default;
  /// `error` is the fraction, and `total` the sum of the powers of the strongest spectrum in question.
  Precision(double error, float total) : stray_amplitude_(static_cast<float>(error * std::sqrt(total))) {}

  /// The relative error of a quotient of two powers, or of means of powers, neither of which lies below `power`.
  /// Throws TooFaint rather than exceed `widest_margin`.
  float margin(float power) const {
    if (stray_amplitude_ == 0) return rounding;
    const float margin = rounding + 4 * stray_amplitude_ / std::sqrt(power);
    if (!(margin <= widest_margin)) throw TooFaint();
    return margin;
  }

 private:
  static constexpr float rounding = 2e-5F;  ///< of the detectors' own sums

  float stray_amplitude_ = 0;
};

}  // namespace mb::cpu
