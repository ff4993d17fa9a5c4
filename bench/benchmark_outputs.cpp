#include "bench/benchmark_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/statistics.hpp"
#include "formats/table.hpp"
#include "formats/text.hpp"
#include "page/csv.hpp"
#include "page/page.hpp"

namespace mb {
namespace {

/// One contender on one job, or on all of a class. What is not known is NaN.
struct Row {
  std::string work_class;
  std::size_t job = 0;  ///< the first, in a class's row
  std::size_t contender = 0;
  double wall = NAN;
  double cpu = NAN;
  double spread = NAN;  ///< the standard deviation, in percent of the mean
  double ratio = NAN;
  double quality = NAN;
  std::string verdict;
  bool identical = true;  ///< every result has the bytes of the first contender's
};

Row summarise(const Benchmark& benchmark, const Scores& scores, const std::vector<std::size_t>& jobs,
              std::size_t contender) {
  Row row{benchmark.jobs[jobs.front()].work_class, jobs.front(), contender};
  std::vector<double> walls, cpus, variances, log_ratios;
  std::optional<Verdict> verdict;
  bool failed = false;
  for (const std::size_t job : jobs) {
    const Score& score = scores.by_job[job][contender];
    const Score& first = scores.by_job[job].front();
    row.identical &= score.digests.size() == 1 && score.digests == first.digests;
    failed |= !score.failure.empty();
    if (score.verdict) verdict = std::min(verdict.value_or(*score.verdict), *score.verdict);
    row.quality = std::fmin(row.quality, score.quality.value_or(NAN));
    walls.push_back(median(score.wall_seconds));
    cpus.push_back(median(score.cpu_seconds));
    variances.push_back(variance(score.wall_seconds) / std::pow(mean(score.wall_seconds), 2));
    log_ratios.push_back(std::log(walls.back() / median(first.wall_seconds)));
  }
  row.wall = mean(walls);
  row.cpu = mean(cpus);
  row.spread = 100 * std::sqrt(mean(variances));
  row.ratio = std::exp(mean(log_ratios));
  row.verdict = failed ? "failed" : verdict ? name_of(*verdict) : "not compared";
  return row;
}

enum class By { workunit, work_class };

std::vector<Row> rows_of(const Benchmark& benchmark, const Scores& scores, By by) {
  std::vector<Row> rows;
  for (const std::string& work_class : classes_of(benchmark.jobs)) {
    std::vector<std::vector<std::size_t>> sets;
    for (std::size_t job = 0; job < benchmark.jobs.size(); ++job) {
      if (benchmark.jobs[job].work_class != work_class) continue;
      if (sets.empty() || by == By::workunit) sets.emplace_back();
      sets.back().push_back(job);
    }
    for (const auto& jobs : sets) {
      for (std::size_t i = 0; i < benchmark.contenders.size(); ++i)
        rows.push_back(summarise(benchmark, scores, jobs, i));
    }
  }
  return rows;
}

std::string table_of(const Benchmark& benchmark, const Scores& scores, By by) {
  const auto cell = [](double value, int decimals) {
    return std::isnan(value) ? "" : fmt::format("{:.{}f}", value, decimals);
  };
  std::vector<TableRow> table{{by == By::workunit ? "workunit" : "class", "entry", "wall s", "CPU s", "spread %",
                               "ratio", "Q %", "verdict", "same bytes"}};
  for (const Row& row : rows_of(benchmark, scores, by)) {
    const std::string name = by == By::workunit ? printable(benchmark.jobs[row.job].name) : row.work_class;
    table.push_back({row.contender == 0 ? name : "", std::to_string(row.contender + 1), cell(row.wall, 3),
                     cell(row.cpu, 3), cell(row.spread, 1), cell(row.ratio, 3), cell(row.quality, 2), row.verdict,
                     row.identical ? "yes" : "no"});
  }
  return format_table(table);
}

Json json_of(const Benchmark& benchmark, const Scores& scores, const Row& row, By by) {
  Json json{
      {"class", row.work_class},    {"entry", row.contender + 1}, {"label", benchmark.contenders[row.contender].label},
      {"wall_seconds", row.wall},   {"cpu_seconds", row.cpu},     {"spread_percent", row.spread},
      {"ratio", row.ratio},         {"verdict", row.verdict},     {"q", row.quality},
      {"same_bytes", row.identical}};
  if (by == By::work_class) return json;
  const Score& score = scores.by_job[row.job][row.contender];
  json["workunit"] = benchmark.jobs[row.job].name;
  json["reference"] = benchmark.jobs[row.job].reference.string();
  json["failure"] = score.failure;
  json["runs"] = score.wall_seconds.size();
  return json;
}

}  // namespace

std::string benchmark_text(const Benchmark& benchmark, const Scores& scores) {
  std::string text;
  for (std::size_t i = 0; i < benchmark.contenders.size(); ++i) {
    text += fmt::format("Entry {}: {}\n", i + 1, benchmark.contenders[i].label);
  }
  if (benchmark.jobs.size() > classes_of(benchmark.jobs).size())
    text += "\n" + table_of(benchmark, scores, By::workunit);
  text += "\n" + table_of(benchmark, scores, By::work_class);

  std::string notes;
  for (const Row& row : rows_of(benchmark, scores, By::workunit)) {
    const std::string& failure = scores.by_job[row.job][row.contender].failure;
    if (failure.empty()) continue;
    notes +=
        printable(fmt::format("Entry {} on {}: {}", row.contender + 1, benchmark.jobs[row.job].name, failure)) + "\n";
  }
  const auto unknown = std::ranges::count_if(benchmark.jobs, [](const Workload& job) { return job.reference.empty(); });
  if (unknown > 0) {
    notes += fmt::format("No reference result for {} of {} workunits: there, runs are compared with the first one.\n",
                         unknown, benchmark.jobs.size());
  }
  if (scores.interrupted) notes += "Stopped before the end.\n";
  return notes.empty() ? text : text + "\n" + notes;
}

std::string benchmark_csv(const Benchmark& benchmark, const Scores& scores) {
  Csv csv;
  bool first = true;
  for (const Row& row : rows_of(benchmark, scores, By::workunit)) {
    const Json fields = json_of(benchmark, scores, row, By::workunit);
    if (std::exchange(first, false)) {
      for (const auto& field : fields.items()) csv.text(field.key());
      csv.end_row();
    }
    for (const Json& value : fields)
      value.is_string() ? csv.text(value.get<std::string>())
                        : csv.number(value.is_boolean() ? value.get<bool>() : value.get<double>());
    csv.end_row();
  }
  return csv.contents();
}

std::string benchmark_json(const Benchmark& benchmark, const Scores& scores) {
  Json json{{"format", 1}, {"complete", !scores.interrupted}};
  for (const Row& row : rows_of(benchmark, scores, By::work_class)) {
    json["classes"].push_back(json_of(benchmark, scores, row, By::work_class));
  }
  for (const Row& row : rows_of(benchmark, scores, By::workunit)) {
    Json fields = json_of(benchmark, scores, row, By::workunit);
    fields["wall_seconds_by_run"] = scores.by_job[row.job][row.contender].wall_seconds;
    fields["cpu_seconds_by_run"] = scores.by_job[row.job][row.contender].cpu_seconds;
    json["workunits"].push_back(std::move(fields));
  }
  return format_json(json);
}

}  // namespace mb
