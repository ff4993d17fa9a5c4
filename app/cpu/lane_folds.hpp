#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/window_strip.hpp"
#include "science/pulses.hpp"

namespace mb::cpu {

/// Folds a strip's windows side by side in 16-bit integers, to mark the few that deserve a fold in floats.
/// Powers are rounded up, each halving takes a mean that is rounded up, and limits are rounded down: none is missed.
class LaneFolds {
 public:
  using Row = WindowStrip::Row<std::uint16_t>;
  /// By n - 3 and level.
  using Limits = std::array<std::array<std::uint16_t, PulseFinder::max_levels>, 3>;

  void load(const WindowStrip& strip);
  /// Asks for the folds that may reach `score`, if their sums can be too low by the fraction `margin`.
  void aim(const PulseFinder& finder, float score, float margin);
  /// Not 0 in the lanes where one of these chains may have such a fold.
  Row mark(std::span<const Chain> chains);

 private:
  std::vector<Row> rows_;
  std::vector<Row> fold_;
  Row clipped_{};  ///< not 0 where a power is too high for the integers
  Limits limits_{};
  int levels_ = 0;
};

}  // namespace mb::cpu
