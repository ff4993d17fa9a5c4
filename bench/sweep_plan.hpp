#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/line.hpp"

namespace mb {

/// A switch and the values to try.
struct Factor {
  struct Level {
    std::string label;
    Line line;  ///< empty for "default", which leaves the switch as the base line has it
  };

  std::string name;
  std::vector<Level> levels;
};

/// "sbs=128,256,default", "tune 1=64 1 4,16 1 4", or a switch without a value, which is tried off and on.
/// Throws InputError.
Factor parse_factor(std::string_view text);

/// One line to time.
struct Point {
  Line line;
  std::vector<std::size_t> levels;  ///< by factor
};

struct SweepPlan {
  Line base;
  bool grid = true;
  std::vector<Factor> factors;
  std::vector<Point> points;

  /// Each distinct line, the base line first.
  std::vector<Line> lines() const;
};

/// Every combination, or without `grid` each value by itself. Throws InputError.
SweepPlan plan_sweep(const Line& base, std::vector<Factor> factors, bool grid);

}  // namespace mb
