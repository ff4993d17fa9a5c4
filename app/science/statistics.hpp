#pragma once

#include <span>

namespace mb {

/// ln of the regularised upper incomplete gamma function Q(a, x), for x >= a + 1. It does not underflow.
float log_tail(double a, double x);

/// The x at which log_tail(a, x) is y, as roughly as the stock application finds it: thresholds inherit its error.
float inverse_log_tail(float y, float a);

/// Accurate for any length, and the same on every machine.
double sum_of(std::span<const float> values);

inline float mean_of(std::span<const float> values) { return static_cast<float>(sum_of(values) / values.size()); }

/// 0 for no values.
float largest_of(std::span<const float> non_negative_values);

}  // namespace mb
