#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "system/stopwatch.hpp"

namespace mb {

/// One line on stderr with a bar, the percentage and the time left. Silent when stderr is no terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Draws at most ten times a second. The time left is reckoned from the first call, which need not be at 0.
  void update(double fraction);
  /// For work of unknown length: `status` stands in the place of the bar.
  void update(std::string_view status);
  /// Erases the line, so that something else can be printed. The next update draws it again.
  void clear();

 private:
  std::string label_;
  bool on_terminal_;
  std::optional<Stopwatch> since_drawing_;
  std::optional<Stopwatch> since_start_;
  double first_fraction_ = 0;
};

/// Such as "[#####...............]  25%  1:05 left".
std::string format_progress(double fraction, std::optional<double> seconds_left);

}  // namespace mb
