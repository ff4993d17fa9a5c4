#pragma once

#include <algorithm>
#include <cmath>

#include "opencl/tuning.hpp"

namespace mb {

/// How far a screened value may be from the measured one, relative to it. docs/architecture.md has the reasons.
struct Margins {
  float spike;
  float autocorr;
  float gaussian;  ///< of every cut
  float triplet;   ///< of an element, at the usual threshold
  float pulse;     ///< of a score, at the usual threshold
  /// They hold for a bin whose mean power is at least this part of its job's loudness.
  float faintest;

  // A power's error grows with its square root, so lower thresholds need wider margins.
  float triplet_at(double threshold) const { return triplet * std::sqrt(std::max(9 / threshold, 1.0)); }
  float pulse_at(double threshold) const { return pulse * std::sqrt(std::max(20 / threshold, 1.0)); }
};

constexpr Margins margins_of(Precision precision) {
  switch (precision) {
    case Precision::half:
      return {0.015F, 0.06F, 0.012F, 0.012F, 0.01F, 1.F / 4};
    case Precision::mixed:
      return {0.004F, 0.008F, 0.005F, 0.005F, 0.005F, 1.F / 4};
    default:
      return {0.001F, 0.0006F, 0.002F, 0.001F, 0.003F, 1.F / 65536};
  }
}

}  // namespace mb
