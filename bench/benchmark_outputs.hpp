#pragma once

#include <string>

#include "bench/benchmark.hpp"

namespace mb {

/// The entries, a table by workunit, a table by class, and what failed.
std::string benchmark_text(const Benchmark& benchmark, const Scores& scores);
/// A row for each workunit and entry.
std::string benchmark_csv(const Benchmark& benchmark, const Scores& scores);
/// Both tables, with the time of every run.
std::string benchmark_json(const Benchmark& benchmark, const Scores& scores);

}  // namespace mb
