#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "bench/process.hpp"
#include "bench/testbed.hpp"

namespace mb::test {

/// A card whose times are known, on a clock of its own. Tests set its traits by the texts of single switches.
struct SimulatedCard : Testbed {
  double start_up = 0.3;
  double search = 0.9;  ///< of a whole workunit
  double compile = 3;   ///< at the first run of some switches
  double noise = 0.03;
  double hiccups = 0.02;                               ///< the share of runs that take 30% longer
  double warming = 0.0005;                             ///< slowdown per second
  std::map<std::string, std::vector<double>> factors;  ///< on the search's time, by job
  std::map<std::string, std::size_t> wrong_on;         ///< the job
  std::set<std::string> hangs, crashes, refused;
  std::string name = "Device 0: Simulated card";
  int stop_after = -1;

  double size = 1;
  double clock = 0;
  int runs = 0;

  explicit SimulatedCard(unsigned seed) : random_(seed) {
    for (const auto work_class : {tracking_class, drifting_class, fast_class, green_bank_class}) {
      const std::string text(work_class);
      jobs_.push_back({text, text, text});
    }
  }

  /// Without noise.
  double seconds(const Line& line, std::size_t job) const {
    double time = search * size;
    for (const Choice& choice : line.choices()) {
      if (factors.contains(choice.text)) time *= factors.at(choice.text)[job];
    }
    return start_up + time;
  }

  const std::vector<Workload>& jobs() const override { return jobs_; }
  bool resize(double part) override {
    size = part;
    return true;
  }
  double now() const override { return clock; }

  Run run(const Line& line, std::size_t job, double timeout_seconds) override {
    if (runs++ == stop_after) throw Interrupted();
    Run run{.wall_seconds = seconds(line, job) * (1 + warming * clock) * std::exp(noise * normal_(random_)),
            .result = std::to_string(job) + std::to_string(size),
            .messages = name + "\nSettings from command line: " + line.text() + "\n"};
    if (std::bernoulli_distribution(hiccups)(random_)) run.wall_seconds *= 1.3;
    if (compiled_.insert("").second) run.wall_seconds += compile;
    for (const Choice& choice : line.choices()) {
      const std::string& text = choice.text;
      const bool builds = text.starts_with("-pref_wg_size") || text.starts_with("-precision") || text == "-portable";
      if (builds && compiled_.insert(text).second) run.wall_seconds += compile;
      if (wrong_on.contains(text) && wrong_on[text] == job) run.result = "wrong";
      if (hangs.contains(text)) run.wall_seconds = INFINITY;
      if (crashes.contains(text)) run.failure = "Segmentation fault";
      if (refused.contains(text)) run.messages += text + ": too much; using less.\n";
    }
    if (run.wall_seconds > timeout_seconds) run = {timeout_seconds, 0, "timed out", true};
    clock += run.wall_seconds;
    return run;
  }

 private:
  std::vector<Workload> jobs_;
  std::mt19937 random_;
  std::normal_distribution<double> normal_;
  std::set<std::string> compiled_;
};

inline std::vector<double> everywhere(double factor) { return {factor, factor, factor, factor}; }

}  // namespace mb::test
