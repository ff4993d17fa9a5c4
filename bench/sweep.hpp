#pragma once

#include <functional>

#include "bench/journal.hpp"
#include "bench/sweep_plan.hpp"
#include "bench/testbed.hpp"

namespace mb {

struct SweepOptions {
  int repeats = 3;
  /// 0 allows twenty times what the base line takes, and two minutes to compile.
  double timeout_seconds = 0;
  /// Called after every run.
  std::function<void(const Journal&)> save = [](const Journal&) {};
};

/// Makes the runs that the journal lacks. Throws Interrupted; InputError if the journal is of another device; and
/// std::runtime_error if the base line fails.
void run_sweep(Testbed& testbed, const SweepPlan& plan, const SweepOptions& options, Journal& journal);

}  // namespace mb
