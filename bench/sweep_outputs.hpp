#pragma once

#include <span>
#include <string>

#include "bench/sweep_analysis.hpp"

namespace mb {

std::string sweep_page(const SweepPlan& plan, const Journal& journal, std::span<const Workload> jobs, bool complete);
/// The skipped lines, each switch's verdict and the best line.
std::string sweep_text(const SweepPlan& plan, const Journal& journal, std::span<const Workload> jobs);

}  // namespace mb
