#include "science/statistics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "science/vectorised.hpp"

namespace mb {

float log_tail(double a, double x) {
  // Legendre's continued fraction, by Lentz's method.
  double b = x + 1 - a;
  double c = 1e300;
  double d = 1 / b;
  double fraction = d;
  for (int i = 1; i < 100'000; ++i) {
    const double numerator = -i * (i - a);
    b += 2;
    d = 1 / (numerator * d + b);
    c = b + numerator / c;
    fraction *= c * d;
    if (!(std::abs(c * d - 1) > 1e-11)) break;
  }
  int sign = 0;
  return static_cast<float>(std::log(fraction) - x + a * std::log(x) - lgamma_r(a, &sign));
}

float inverse_log_tail(float y, float a) {
  const auto miss = [&](float x) { return log_tail(a, x) - y; };
  float positive = a + 1.5F;
  float negative = a - 2 * y * std::sqrt(a);
  float x = (positive + negative) / 2;
  float step = std::abs(positive - negative);
  float previous = step;
  float g = miss(x);
  for (int i = 0; i < 1000; ++i) {
    const float slope = (log_tail(a, x + 0.1F) - log_tail(a, x - 0.1F)) / 0.2F;
    const bool bisect = ((x - positive) * slope - g) * ((x - negative) * slope - g) >= 0 ||
                        std::abs(2 * g) > std::abs(previous * slope);
    previous = step;
    step = bisect ? (positive - negative) / 2 : g / slope;
    const float from = bisect ? negative : x;
    x = bisect ? negative + step : x - step;
    if (x == from || (bisect && x == positive)) break;
    g = miss(x);
    if (std::abs(g) < std::abs(1e-4F * y)) break;
    (g < 0 ? negative : positive) = x;
  }
  return x;
}

VECTORISED double sum_of(std::span<const float> values) {
  constexpr std::size_t lanes = 16;
  std::array<double, lanes> sums{};
  std::size_t i = 0;
  for (; i + lanes <= values.size(); i += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += values[i + lane];
  }
  return std::accumulate(values.begin() + i, values.end(), std::accumulate(sums.begin(), sums.end(), 0.0));
}

VECTORISED float largest_of(std::span<const float> non_negative_values) {
  // Such floats order as their bits do, and compilers vectorise a maximum of integers.
  std::int32_t top = 0;
  for (const float value : non_negative_values) top = std::max(top, std::bit_cast<std::int32_t>(value));
  return std::bit_cast<float>(top);
}

}  // namespace mb
