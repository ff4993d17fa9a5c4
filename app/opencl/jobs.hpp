#pragma once

#include <map>
#include <span>
#include <vector>

#include "opencl/report.hpp"
#include "opencl/workspace.hpp"

namespace mb {

/// A pair, with the one of the opposite rate if the slab has that too.
struct Job {
  Pair searches;
  std::array<int, 2> pairs{-1, -1};  ///< indices into the plan, by sign
};

/// For each FFT length of the plan, the flags that any of its pairs has.
std::map<int, Pair> searches_by_length(const Plan& plan);

/// The slab's jobs, by falling FFT length, and with equal flags side by side.
std::vector<Job> jobs_of(const Plan& plan, Slab slab);

/// The job as the kernels take it. If `audited`, they add up the powers of one of its spectra.
DeviceJob device_job_of(const Job& job, Workspace& workspace, bool audited);

/// Throws DeviceFault if the kernels changed what they must not, or the powers break Parseval's theorem.
void check_job(const Job& job, const DeviceJob& before, const DeviceJob& after);

}  // namespace mb
