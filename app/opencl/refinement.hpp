#pragma once

#include <set>
#include <vector>

#include "opencl/jobs.hpp"

namespace mb {

/// The jobs to screen again at full precision, whose candidates it takes out of the screening. They are those with
/// `unjudged` pairs, and those whose autocorrelations only the margin leaves in doubt, if there are many: a ripple in
/// the band is the same autocorrelation at every chirp rate, and the host would have to measure each.
std::vector<Job> withdraw_for_refinement(const std::vector<Job>& jobs, std::set<int> unjudged, double autocorr_thresh,
                                         Screening& screening);

}  // namespace mb
