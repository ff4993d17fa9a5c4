#pragma once

#include <span>
#include <vector>

namespace mb {

/// A difference in time of less than this fraction never counts, however steady the runs are.
inline constexpr double least_difference = 0.01;

/// Each is NaN if there are too few values.
double mean(std::span<const double> values);
double median(std::vector<double> values);
double variance(std::span<const double> values);

/// How many standard errors make a difference real: noise alone reaches so far in one of `comparisons` with a chance of
/// 5%. Infinite without degrees of freedom.
double critical_value(double degrees_of_freedom, double comparisons = 1);

}  // namespace mb
