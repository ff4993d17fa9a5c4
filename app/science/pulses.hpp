#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "science/parameters.hpp"

namespace mb {

/// A chain of folds: level 0 adds n rows that span p elements, and each further level halves the period.
struct Chain {
  int n = 0;
  int p = 0;

  /// Where level 0's row m starts.
  int row_start(int m) const { return (2 * m * p + n - 1) / (2 * (n - 1)); }
  /// A fold's second half, which the next level adds to its first, starts past the middle of an odd number.
  int elements(int level) const { return p / (n - 1) >> level; }
};

/// Chains by their numbers in search order (n = 3, 4, 5, each with p falling), both ends included.
struct ChainRange {
  int first = 0;
  int last = std::numeric_limits<int>::max();
};

/// Which folds a window of one length has.
struct FoldLayout {
  int length = 0;

  int levels() const;
  int highest_p(int n) const { return (n - 1) * length / n; }
  int lowest_p(int n) const { return (n == 3 ? length / 2 : n == 4 ? 3 * length / 5 : 4 * length / 6) + 1; }
  int chain_count() const;
  Chain chain(int number) const;
};

/// The sum, in window means, that a fold of `elements` with so many adds must exceed to be logged.
float fold_limit(double pulse_thresh, int adds, int elements);

struct Pulse {
  float peak_power = 0;
  float mean_power = 0;
  double period = 0;  ///< in spectra
  float snr = 0;
  float thresh = 0;
  int profile_length = 0;
  std::vector<std::uint8_t> profile;  ///< empty if it is too long to report

  float score() const { return snr / thresh; }
};

struct WindowPulses {
  std::optional<Pulse> best;  ///< the first with the highest score
  std::optional<Pulse> logged;
};

/// Folds windows of one length.
class PulseFinder {
 public:
  static constexpr int max_levels = 28;

  PulseFinder(const Parameters& parameters, int length);

  /// Folds that score below both `bar` and 1 may be passed over.
  WindowPulses find(std::span<const float> window, ChainRange chains, float bar) const;

  /// No fold of these chains and this level reaches the score with a lower sum, in window means.
  float least_sum(int n, int level, float score) const;

 private:
  FoldLayout layout_;
  double pulse_thresh_;
  float display_thresh_;
  int pot_length_;
  /// By n - 3 and level: no limit there is lower. It saves solving for the limit of nearly every fold.
  std::array<std::array<float, max_levels>, 3> lowest_limit_{};
};

}  // namespace mb
