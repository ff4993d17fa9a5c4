#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bench/runner.hpp"
#include "science/comparison.hpp"

namespace mb {

struct Benchmark {
  std::vector<Contender> contenders;
  std::vector<Workload> jobs;
  int warm_ups = 1;
  int repeats = 3;
  double timeout_seconds = 0;
};

/// How one contender did on one job. The verdict and the quality are the worst of all its runs.
struct Score {
  std::vector<double> wall_seconds;
  std::vector<double> cpu_seconds;
  std::string failure;  ///< after one, it is not run on this job again
  std::optional<Verdict> verdict;
  std::optional<double> quality;
  std::set<std::string> digests;  ///< of its results
};

struct Scores {
  std::vector<std::vector<Score>> by_job;  ///< and then by contender
  bool interrupted = false;

  /// Whether every run ended well, with a strongly similar result.
  bool all_valid() const;
};

/// A job without a reference takes the first result that it gets for one. Throws InputError for a bad reference.
Scores run_benchmark(const Benchmark& benchmark);

}  // namespace mb
