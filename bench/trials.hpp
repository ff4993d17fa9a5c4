#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/testbed.hpp"

namespace mb {

/// A line that cannot be used: it failed, changed a result, was refused by the device, or is far too slow.
struct Unusable : std::runtime_error {
  explicit Unusable(const std::string& why, bool sure = true) : std::runtime_error(why), certain(sure) {}

  bool certain;  ///< false if it may only have been compiling
};

struct OutOfTime : std::runtime_error {
  OutOfTime() : std::runtime_error("the budget ended before any setting was tried; give a larger --budget") {}
};

/// The tuner's runs. It checks each result against that of the defaults, keeps to a deadline, and learns the noise.
/// Times are natural logarithms of seconds, so that a difference is a ratio.
class Trials {
 public:
  /// Sizes the work to suit the device and the budget, and runs the defaults on all of it.
  Trials(Testbed& testbed, Line defaults, double budget_seconds, std::function<void(double)> show_progress);

  /// Makes sure that the line has run on the job, which may compile kernels, and returns its first run's time.
  double warm_up(const Line& line, std::size_t job);
  /// One more run. These three throw Unusable and OutOfTime.
  double time(const Line& line, std::size_t job);
  /// The median of its latest runs, of which it makes two if need be.
  double usual(const Line& line, std::size_t job);

  /// The standard deviation of one time.
  double noise() const;
  double seconds_left() const { return deadline_ - testbed_.now(); }
  /// Holds back so much of the budget, until called with less.
  void reserve(double seconds) { reserved_ = seconds; }
  double size() const { return size_; }

 private:
  /// Of one line on one job; the first is its warm-up.
  using Times = std::vector<double>;

  void fit_size();
  Run run_in_time(const Line& line, std::size_t job, double timeout_seconds);
  Run run_defaults(std::size_t job);
  double checked_time(const Line& line, std::size_t job, double extra_seconds);

  Testbed& testbed_;
  Line defaults_;
  double budget_seconds_;
  double deadline_;
  std::function<void(double)> show_progress_;
  double reserved_ = 0;
  double size_ = 1;
  double compile_seconds_ = 0;
  std::vector<std::string> results_;  ///< the defaults', by job
  std::vector<double> quickest_;      ///< the defaults' seconds, by job
  std::map<std::pair<std::string, std::size_t>, Times> times_;
};

}  // namespace mb
