#include "formats/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "formats/text.hpp"
#include "system/operating_system.hpp"

namespace mb {
namespace {

/// With the bar it fits in 80 columns; a line that wraps cannot be drawn over.
constexpr std::size_t longest_label = 36;
constexpr std::string_view erase_line = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar(std::string_view label)
    : label_(printable(shortened(label, longest_label))), on_terminal_(stderr_is_terminal()) {}

void ProgressBar::update(double fraction) {
  if (!since_start_) {
    since_start_.emplace();
    first_fraction_ = fraction;
  }
  const double seconds = since_start_->seconds();
  std::optional<double> left;
  if (fraction > first_fraction_ && seconds > 0.3) left = seconds * (1 - fraction) / (fraction - first_fraction_);
  update(format_progress(fraction, left));
}

void ProgressBar::update(std::string_view status) {
  if (!on_terminal_ || (since_drawing_ && since_drawing_->seconds() < 0.1)) return;
  std::fputs(fmt::format("{}{} {}", erase_line, label_, status).c_str(), stderr);
  since_drawing_.emplace();
}

void ProgressBar::clear() {
  if (since_drawing_) std::fputs(erase_line.data(), stderr);
  since_drawing_.reset();
}

std::string format_progress(double fraction, std::optional<double> seconds_left) {
  constexpr int width = 20;
  const int percent = static_cast<int>(100 * std::min(1.0, std::max(0.0, fraction)));
  std::string line = fmt::format("[{:.<{}}] {:3}%", std::string(percent * width / 100, '#'), width, percent);
  if (seconds_left) {
    const int seconds = static_cast<int>(std::ceil(std::clamp(*seconds_left, 0.0, 999 * 3600.0)));
    line += seconds < 3600 ? fmt::format("  {}:{:02} left", seconds / 60, seconds % 60)
                           : fmt::format("  {}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return line;
}

}  // namespace mb
