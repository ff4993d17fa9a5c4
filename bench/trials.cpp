#include "bench/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/statistics.hpp"

namespace mb {

Trials::Trials(Testbed& testbed, Line defaults, double budget_seconds, std::function<void(double)> show_progress)
    : testbed_(testbed),
      defaults_(std::move(defaults)),
      budget_seconds_(budget_seconds),
      deadline_(testbed.now() + budget_seconds),
      show_progress_(std::move(show_progress)) {
  fit_size();
  for (std::size_t job = 0; job < testbed_.jobs().size(); ++job) {
    const Run run = run_defaults(job);
    results_.push_back(run.result);
    quickest_.push_back(run.wall_seconds);
    times_[{defaults_.text(), job}] = {std::log(run.wall_seconds)};
  }
}

// Runs tell the most in a given time when starting up is a third of each.
void Trials::fit_size() {
  constexpr double least_size = 1.0 / 8192;
  if (!testbed_.resize(least_size)) return;
  size_ = least_size;
  const double cold = run_defaults(0).wall_seconds;
  const double start_up = std::min(cold, run_defaults(0).wall_seconds);
  compile_seconds_ = cold - start_up;
  const double target = std::max(1.6 * start_up, std::clamp(3 * start_up, budget_seconds_ / 200, budget_seconds_ / 80));
  double seconds = start_up;
  for (int step = 0; step < 6 && std::abs(seconds / target - 1) > 0.2; ++step) {
    // A search that does not stand out from the start-up is at least this quick.
    const double searching = std::max(seconds - start_up, 0.1 * start_up);
    size_ = std::clamp(size_ * (target - start_up) / searching, least_size, 1.0);
    testbed_.resize(size_);
    seconds = run_defaults(0).wall_seconds;
    if (size_ == 1 && seconds < target) break;
  }
}

Run Trials::run_in_time(const Line& line, std::size_t job, double timeout_seconds) {
  const double left = seconds_left() - reserved_;
  if (left <= 0) throw OutOfTime();
  show_progress_(1 - seconds_left() / budget_seconds_);
  Run run = testbed_.run(line, job, std::min(timeout_seconds, left));
  if (run.timed_out && left <= timeout_seconds) throw OutOfTime();
  return run;
}

Run Trials::run_defaults(std::size_t job) {
  Run run = run_in_time(defaults_, job, budget_seconds_);
  if (!run.failure.empty()) throw std::runtime_error("the application fails with its defaults: " + run.failure);
  return run;
}

double Trials::checked_time(const Line& line, std::size_t job, double extra_seconds) {
  const std::string& work_class = testbed_.jobs()[job].work_class;
  if (line.text() == defaults_.text()) {
    const Run run = run_defaults(job);
    if (run.result != results_[job]) {
      throw std::runtime_error(
          "two runs with the defaults gave different results; is the device overclocked or too hot?");
    }
    quickest_[job] = std::min(quickest_[job], run.wall_seconds);
    return std::log(run.wall_seconds);
  }
  const Run run = run_in_time(line, job, 3 * quickest_[job] + 1 + extra_seconds);
  if (run.timed_out) {
    const bool first = extra_seconds > 0;
    throw Unusable(fmt::format("stopped after {:.1f} s on {}{}, where the defaults take {:.1f} s", run.wall_seconds,
                               work_class, first ? " (with any compiling)" : "", quickest_[job]),
                   !first);
  }
  if (!run.failure.empty()) throw Unusable(fmt::format("fails on {}: {}", work_class, run.failure));
  if (run.result != results_[job]) throw Unusable("WRONG RESULT on " + work_class);
  if (const std::string objection = line.without(defaults_).objection(run.messages); !objection.empty()) {
    throw Unusable("not for this device: " + objection);
  }
  return std::log(run.wall_seconds);
}

double Trials::warm_up(const Line& line, std::size_t job) {
  Times& times = times_[{line.text(), job}];
  if (times.empty()) times.push_back(checked_time(line, job, std::max(budget_seconds_ / 4, 1.5 * compile_seconds_)));
  return times.front();
}

double Trials::time(const Line& line, std::size_t job) {
  warm_up(line, job);
  const double time = checked_time(line, job, 0);
  return times_[{line.text(), job}].emplace_back(time);
}

double Trials::usual(const Line& line, std::size_t job) {
  const Times& times = times_[{line.text(), job}];
  while (times.size() < 3) time(line, job);
  return median({times.end() - std::min<std::size_t>(5, times.size() - 1), times.end()});
}

// From the steps between runs, which a slowly warming card hardly changes. A few hiccups must not blind the tuner.
double Trials::noise() const {
  constexpr double first_guess = 0.03;
  std::vector<double> steps(2, first_guess * std::sqrt(2));
  for (const auto& [key, times] : times_) {
    for (std::size_t i = 2; i < times.size(); ++i) steps.push_back(std::abs(times[i] - times[i - 1]));
  }
  const double cap = 5 * median(steps);
  for (double& step : steps) step = std::pow(std::min(step, cap), 2);
  return std::sqrt(mean(steps) / 2);
}

}  // namespace mb
