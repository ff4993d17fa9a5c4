#include "science/chirp.hpp"

namespace mb {

double chirp_coefficient(double chirp_rate, double sample_rate) {
  // The stock application rounds the rate to a float here, which moves powers by up to 1e-3.
  return 0.5 * static_cast<float>(chirp_rate) / (sample_rate * sample_rate);
}

VECTORISED void chirp(std::span<const Sample> samples, int first, double coefficient, Sample* out) {
  const float* __restrict from = reinterpret_cast<const float*>(samples.data());
  float* __restrict to = reinterpret_cast<float*>(out);
  const int count = static_cast<int>(samples.size());
  for (int i = 0; i < count; ++i) {
    const double n = first + i;
    const Sample turn = phasor(coefficient * (n * n));
    const float cos = turn.real();
    const float sin = turn.imag();
    to[2 * i] = from[2 * i] * cos - from[2 * i + 1] * sin;
    to[2 * i + 1] = from[2 * i] * sin + from[2 * i + 1] * cos;
  }
}

}  // namespace mb
