#include "bench/sweep_analysis.hpp"

#include <algorithm>
#include <cmath>

#include "bench/statistics.hpp"

namespace mb {
namespace {

using LogTimes = std::vector<std::vector<double>>;  // by job

std::optional<LogTimes> log_times(const Journal& journal, const Line& line, const std::vector<std::string>& keys) {
  const auto record = journal.lines.find(line.text());
  if (record == journal.lines.end() || !record->second.skipped.empty()) return std::nullopt;
  LogTimes times;
  for (const std::string& key : keys) {
    const auto seconds = record->second.seconds.find(key);
    if (seconds == record->second.seconds.end() || seconds->second.empty()) return std::nullopt;
    for (double& time : times.emplace_back(seconds->second)) time = std::log(time);
  }
  return times;
}

std::vector<double> weights_of(std::span<const Workload> jobs, const std::string& work_class) {
  const double share = 1.0 / std::ranges::count(jobs, work_class, &Workload::work_class);
  std::vector<double> weights;
  for (const Workload& job : jobs) weights.push_back(job.work_class == work_class ? share : 0);
  return weights;
}

}  // namespace

SweepAnalysis::SweepAnalysis(const SweepPlan& plan, const Journal& journal, std::span<const Workload> jobs,
                             const std::string& work_class)
    : plan_(plan), weights_(jobs.size()) {
  for (const std::string& name : work_class.empty() ? classes_of(jobs) : std::vector{work_class}) {
    class_weights_.push_back(weights_of(jobs, name));
  }
  std::vector<std::string> keys;
  for (const Workload& job : jobs) keys.push_back(digest(job.text));
  std::map<std::string, LogTimes> times;
  for (const Line& line : plan.lines()) {
    if (auto found = log_times(journal, line, keys)) times[line.text()] = std::move(*found);
  }
  tests_ = classes_of(jobs).size();

  for (std::size_t job = 0; job < jobs.size(); ++job) {
    for (const auto& weights : class_weights_) weights_[job] += weights[job] / class_weights_.size();
    double squares = 0;
    double freedom = 0;
    for (const auto& [text, by_job] : times) {
      if (by_job[job].size() > 1) squares += variance(by_job[job]) * (by_job[job].size() - 1);
      freedom += by_job[job].size() - 1;
    }
    const double pooled = squares / std::max(freedom, 1.0);
    run_variance_ += weights_[job] * pooled;
    if (weights_[job] > 0) degrees_of_freedom_ += freedom;
    // A few runs of one line can be steady by luck, or be less steady than the others for a reason.
    for (const auto& [text, by_job] : times) {
      cells_[text].push_back({mean(by_job[job]), std::fmax(pooled, variance(by_job[job])) / by_job[job].size()});
    }
  }
}

SweepAnalysis::Cell SweepAnalysis::estimate(const Sum& sum, std::span<const double> job_weights) const {
  Cell total;
  for (const auto& [text, line_weight] : sum) {
    const std::vector<Cell>& cells = cells_.at(text);
    for (std::size_t job = 0; job < cells.size(); ++job) {
      const double weight = line_weight * job_weights[job];
      total.mean += weight * cells[job].mean;
      total.variance += weight * weight * cells[job].variance;
    }
  }
  return total;
}

bool SweepAnalysis::differ(const Sum& a, const Sum& b, double comparisons) const {
  Sum difference = a;
  for (const auto& [text, weight] : b) difference[text] -= weight;
  const Cell cell = estimate(difference, weights_);
  return std::abs(cell.mean) > least_difference &&
         std::abs(cell.mean) > critical_value(degrees_of_freedom_, comparisons) * std::sqrt(cell.variance);
}

std::optional<Change> SweepAnalysis::change_of(const Sum& sum) const {
  const Sum base{{plan_.base.text(), 1}};
  if (sum.empty() || !cells_.contains(plan_.base.text())) return std::nullopt;
  const Cell cell = estimate(sum, weights_);
  return Change{
      .value = cell.mean - estimate(base, weights_).mean,
      .error = degrees_of_freedom_ > 0 ? critical_value(degrees_of_freedom_) * std::sqrt(cell.variance) : INFINITY,
      .real = differ(sum, base, tests_ * plan_.points.size())};
}

std::optional<Change> SweepAnalysis::change(const Line& line) const {
  return cells_.contains(line.text()) ? change_of({{line.text(), 1}}) : std::nullopt;
}

SweepAnalysis::Sum SweepAnalysis::average(const std::vector<const Point*>& points) const {
  Sum sum;
  for (const Point* point : points) sum[point->line.text()] += 1.0 / points.size();
  return sum;
}

Effect SweepAnalysis::effect(std::size_t factor) const {
  // A slice is a set of points that differ in this factor alone. Values are compared over the fullest slices, or one
  // that was skipped in slow company would look fast.
  std::map<std::vector<std::size_t>, std::map<std::size_t, const Point*>> slices;
  for (const Point& point : plan_.points) {
    std::vector<std::size_t> others = point.levels;
    others[factor] = 0;
    const bool counts = plan_.grid || std::ranges::max(others) == 0;
    if (counts && cells_.contains(point.line.text())) slices[others][point.levels[factor]] = &point;
  }
  const std::size_t count = plan_.factors[factor].levels.size();
  Effect effect{std::vector<std::optional<Change>>(count)};
  if (slices.empty() || !cells_.contains(plan_.base.text())) return effect;
  const auto& fullest =
      std::ranges::max_element(slices, {}, [](const auto& slice) { return slice.second.size(); })->second;

  std::vector<std::vector<const Point*>> points(count);
  for (const auto& slice : slices) {
    if (!std::ranges::all_of(fullest, [&](const auto& entry) { return slice.second.contains(entry.first); })) continue;
    for (const auto& [level, point] : slice.second) points[level].push_back(point);
  }
  std::size_t fastest = fullest.begin()->first;
  for (const auto& [level, point] : fullest) {
    effect.levels[level] = change_of(average(points[level]));
    if (effect.levels[level]->value < effect.levels[fastest]->value) fastest = level;
  }
  const double comparisons = tests_ * plan_.factors.size() * fullest.size() * (fullest.size() - 1) / 2;
  for (const auto& [level, point] : fullest) {
    if (differ(average(points[level]), average(points[fastest]), comparisons)) effect.slower.push_back(level);
  }
  return effect;
}

std::optional<Change> SweepAnalysis::pair(std::size_t first, std::size_t first_level, std::size_t second,
                                          std::size_t second_level) const {
  std::vector<const Point*> points;
  for (const Point& point : plan_.points) {
    const bool here = point.levels[first] == first_level && point.levels[second] == second_level;
    if (here && cells_.contains(point.line.text())) points.push_back(&point);
  }
  return change_of(average(points));
}

bool SweepAnalysis::slows_a_class(const Line& line) const {
  return std::ranges::any_of(class_weights_, [&](const std::vector<double>& weights) {
    const Cell cell = estimate({{line.text(), 1}, {plan_.base.text(), -1}}, weights);
    return cell.mean > std::max(least_difference, critical_value(degrees_of_freedom_) * std::sqrt(cell.variance));
  });
}

Line SweepAnalysis::best() const {
  std::vector<std::pair<double, Line>> faster;
  for (const Line& line : plan_.lines()) {
    const std::optional<Change> found = change(line);
    if (found && found->real && found->value < 0 && !slows_a_class(line)) faster.emplace_back(found->value, line);
  }
  if (faster.empty()) return plan_.base;
  std::ranges::sort(faster, {}, [](const auto& entry) { return entry.first; });
  const Sum fastest{{faster.front().second.text(), 1}};
  std::erase_if(faster, [&](const auto& entry) {
    return differ({{entry.second.text(), 1}}, fastest, plan_.points.size());
  });
  return std::ranges::min(faster, {}, [](const auto& entry) { return entry.second.choices().size(); }).second;
}

double SweepAnalysis::base_seconds() const {
  return cells_.contains(plan_.base.text()) ? std::exp(estimate({{plan_.base.text(), 1}}, weights_).mean) : NAN;
}

double SweepAnalysis::noise() const { return degrees_of_freedom_ > 0 ? std::sqrt(run_variance_) : NAN; }

}  // namespace mb
