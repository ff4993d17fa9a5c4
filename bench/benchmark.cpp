#include "bench/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/journal.hpp"
#include "bench/process.hpp"
#include "formats/progress_bar.hpp"
#include "formats/result.hpp"

namespace mb {
namespace {

using Reference = std::optional<std::vector<Entry>>;

std::vector<Entry> entries_in(const Result& result) { return entries_of(result.findings, result.blank_gaussian); }

void judge(const std::string& text, Reference& reference, Score& score) {
  try {
    const std::vector<Entry> entries = entries_in(parse_result(text));
    score.digests.insert(digest(text));
    if (!reference) {
      reference = entries;
      return;
    }
    const Comparison comparison = compare(entries, *reference);
    score.verdict = std::min(score.verdict.value_or(comparison.verdict), comparison.verdict);
    if (comparison.quality) score.quality = std::min(score.quality.value_or(100), *comparison.quality);
  } catch (const InputError& error) {
    score.failure = fmt::format("unreadable result ({})", error.what());
  }
}

void run_all(const Benchmark& benchmark, std::vector<Reference>& references, Scores& scores) {
  AppRunner runner(AppRunner::Profiles::used);
  ProgressBar progress("Benchmark");
  const std::size_t count = benchmark.contenders.size();
  const int rounds = benchmark.warm_ups + benchmark.repeats;
  std::size_t done = 0;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t job = 0; job < benchmark.jobs.size(); ++job) {
      for (std::size_t turn = 0; turn < count; ++turn) {
        progress.update(static_cast<double>(done++) / (rounds * benchmark.jobs.size() * count));
        // Taking turns to go first spreads a warming card evenly over the contenders.
        const std::size_t index = (turn + round) % count;
        Score& score = scores.by_job[job][index];
        if (!score.failure.empty()) continue;
        const Run run = runner.run(benchmark.contenders[index], benchmark.jobs[job], benchmark.timeout_seconds);
        score.failure = run.failure;
        if (score.failure.empty()) judge(run.result, references[job], score);
        if (!score.failure.empty() || round < benchmark.warm_ups) continue;
        score.wall_seconds.push_back(run.wall_seconds);
        score.cpu_seconds.push_back(run.cpu_seconds);
      }
    }
  }
}

}  // namespace

bool Scores::all_valid() const {
  const auto valid = [](const Score& score) {
    return score.failure.empty() && score.verdict.value_or(Verdict::strongly_similar) == Verdict::strongly_similar;
  };
  return std::ranges::all_of(by_job, [&](const std::vector<Score>& row) { return std::ranges::all_of(row, valid); });
}

Scores run_benchmark(const Benchmark& benchmark) {
  std::vector<Reference> references;
  Scores scores;
  for (const Workload& job : benchmark.jobs) {
    references.push_back(job.reference.empty() ? Reference() : entries_in(read_result(job.reference)));
    scores.by_job.emplace_back(benchmark.contenders.size());
  }
  try {
    run_all(benchmark, references, scores);
  } catch (const Interrupted&) {
    scores.interrupted = true;
  }
  return scores;
}

}  // namespace mb
