#pragma once

#include <span>

#include "science/parameters.hpp"
#include "science/vectorised.hpp"

namespace mb {

/// exp(2πi·turns) to about 3e-7, in arithmetic that vectorises.
INLINE Sample phasor(double turns) {
  constexpr double drops_fraction = 0x1.8p52;
  // Taylor series of half the angle, which is at most a quarter turn; then doubled.
  const float x = static_cast<float>(turns - (turns + drops_fraction - drops_fraction)) * 3.14159265F;
  const float x2 = x * x;
  const float half_sin =
      x + x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880 - x2 * (1.F / 39916800)))));
  const float half_cos =
      1 + x2 * (-0.5F + x2 * (1.F / 24 +
                              x2 * (-1.F / 720 + x2 * (1.F / 40320 + x2 * (-1.F / 3628800 + x2 * (1.F / 479001600))))));
  return {half_cos * half_cos - half_sin * half_sin, 2 * half_sin * half_cos};
}

/// The c for which a chirp turns sample n by c·n² turns.
double chirp_coefficient(double chirp_rate, double sample_rate);

/// Chirps samples, of which the first is number `first` of its workunit.
/// A sample's result does not depend on how the workunit is cut into calls.
void chirp(std::span<const Sample> samples, int first, double coefficient, Sample* out);

}  // namespace mb
