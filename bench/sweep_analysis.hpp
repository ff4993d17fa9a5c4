#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/journal.hpp"
#include "bench/sweep_plan.hpp"
#include "bench/workloads.hpp"

namespace mb {

/// A time relative to the base line's, as the logarithm of their ratio.
struct Change {
  double value = 0;
  double error = 0;   ///< half the 95% interval of this time alone; infinite after a single round
  bool real = false;  ///< it differs from the base line's by more than the noise
};

struct Effect {
  std::vector<std::optional<Change>> levels;  ///< nothing for a value that was skipped
  /// The values that are slower than the fastest by more than the noise. Empty if the switch makes no difference.
  std::vector<std::size_t> slower;
};

/// What a sweep's times say about one class of work, or about all of them, which then count equally.
class SweepAnalysis {
 public:
  /// An empty `work_class` stands for all. The plan must outlive this.
  SweepAnalysis(const SweepPlan& plan, const Journal& journal, std::span<const Workload> jobs,
                const std::string& work_class);

  /// Nothing unless the line has been timed on every job.
  std::optional<Change> change(const Line& line) const;
  /// In a grid it is averaged over the values of the other switches, and so is a pair's cell.
  Effect effect(std::size_t factor) const;
  std::optional<Change> pair(std::size_t first, std::size_t first_level, std::size_t second,
                             std::size_t second_level) const;
  /// Of the lines that are really faster than the base line and slow no class, the shortest one that is as fast as any.
  Line best() const;

  double base_seconds() const;
  /// The standard deviation of one run, as a fraction.
  double noise() const;

 private:
  /// A weighted sum of lines' log times, by their texts.
  using Sum = std::map<std::string, double>;

  struct Cell {
    double mean = 0;
    double variance = 0;  ///< of the mean
  };

  Cell estimate(const Sum& sum, std::span<const double> job_weights) const;
  bool differ(const Sum& a, const Sum& b, double comparisons) const;
  std::optional<Change> change_of(const Sum& sum) const;
  bool slows_a_class(const Line& line) const;
  Sum average(const std::vector<const Point*>& points) const;

  const SweepPlan& plan_;
  std::vector<std::vector<double>> class_weights_;  ///< by class and job, for the classes that count here
  std::vector<double> weights_;                     ///< by job
  std::map<std::string, std::vector<Cell>> cells_;  ///< by line and job
  double run_variance_ = 0;
  double degrees_of_freedom_ = 0;
  double tests_ = 1;  ///< how many verdicts a page gives
};

}  // namespace mb
