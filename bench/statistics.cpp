#include "bench/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace mb {

double mean(std::span<const double> values) {
  return values.empty() ? NAN : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double median(std::vector<double> values) {
  if (values.empty()) return NAN;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double variance(std::span<const double> values) {
  if (values.size() < 2) return NAN;
  const double middle = mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - middle) * (value - middle);
  return sum / (values.size() - 1);
}

double critical_value(double degrees_of_freedom, double comparisons) {
  if (degrees_of_freedom < 1) return INFINITY;
  return quantile(boost::math::students_t(degrees_of_freedom), 1 - 0.025 / std::max(comparisons, 1.0));
}

}  // namespace mb
