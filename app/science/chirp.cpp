#include "science/chirp.hpp"

#include "science/vectorised.hpp"

namespace mb {

double chirp_coefficient(double chirp_rate, double sample_rate) {
  // The stock application rounds the rate to a float here, which moves powers by up to 1e-3.
  return 0.5 * static_cast<float>(chirp_rate) / (sample_rate * sample_rate);
}

VECTORISED void chirp(std::span<const Sample> samples, int first, double coefficient, Sample* out) {
  constexpr double drops_fraction = 0x1.8p52;
  const float* __restrict from = reinterpret_cast<const float*>(samples.data());
  float* __restrict to = reinterpret_cast<float*>(out);
  const int count = static_cast<int>(samples.size());
  for (int i = 0; i < count; ++i) {
    const double n = first + i;
    const double turns = coefficient * (n * n);
    // Taylor series of half the angle, which is at most a quarter turn; then doubled.
    const float x = static_cast<float>(turns - (turns + drops_fraction - drops_fraction)) * 3.14159265F;
    const float x2 = x * x;
    const float half_sin =
        x + x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880 - x2 * (1.F / 39916800)))));
    const float half_cos =
        1 + x2 * (-0.5F + x2 * (1.F / 24 + x2 * (-1.F / 720 +
                                                 x2 * (1.F / 40320 + x2 * (-1.F / 3628800 + x2 * (1.F / 479001600))))));
    const float cos = half_cos * half_cos - half_sin * half_sin;
    const float sin = 2 * half_sin * half_cos;
    to[2 * i] = from[2 * i] * cos - from[2 * i + 1] * sin;
    to[2 * i + 1] = from[2 * i] * sin + from[2 * i + 1] * cos;
  }
}

}  // namespace mb
