#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/trials.hpp"

namespace mb {

struct TuningRequest {
  double budget_seconds = 120;
  std::vector<Line> starts;  ///< tried first, whole and a switch at a time
  Line kept;                 ///< in every line that is tried
  bool headless = false;     ///< launches may grow so long that a desktop would lag
  std::function<void(const std::string&)> say = [](const std::string&) {};
  std::function<void(double)> show_progress = [](double) {};  ///< with the part of the budget that is spent
};

struct TuningResult {
  struct Times {
    double defaults = 0;
    double best = 0;
  };

  Line best;  ///< with the kept switches
  /// By job, from runs that played no part in the choice. Equal if nothing beat the defaults.
  std::vector<Times> seconds;
  std::vector<std::string> refuted;  ///< the texts of lines that proved wrong or slower
  int tried = 0;
  int untried = 0;  ///< for lack of time
};

/// Never ends with a line that is slower than the defaults, and never runs past the budget.
/// Throws std::runtime_error if the defaults themselves fail, or leave no time to try anything.
TuningResult tune(Testbed& testbed, const TuningRequest& request);

}  // namespace mb
