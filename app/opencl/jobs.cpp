#include "opencl/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "science/chirp.hpp"

namespace mb {
namespace {

constexpr double energy_tolerance = 0.01;  // half precision is off by up to 0.3%

}  // namespace

std::map<int, Pair> searches_by_length(const Plan& plan) {
  std::array<Pair, 32> by_logarithm{};
  for (const Pair& pair : plan.pairs) {
    Pair& all = by_logarithm[log2_of(pair.fft_length)];
    all = {0, pair.fft_length, all.gaussians || pair.gaussians, all.pulses || pair.pulses};
  }
  std::map<int, Pair> searches;
  for (const Pair& all : by_logarithm) {
    if (all.fft_length != 0) searches[all.fft_length] = all;
  }
  return searches;
}

std::vector<Job> jobs_of(const Plan& plan, Slab slab) {
  // By the logarithm of the FFT length, and the pulses flag.
  std::array<std::vector<Job>, 64> kinds;
  for (int index = slab.first; index < slab.end; ++index) {
    const Pair& pair = plan.pairs[index];
    std::vector<Job>& jobs = kinds[63 - 2 * log2_of(pair.fft_length) - (pair.pulses ? 1 : 0)];
    if (!jobs.empty() && jobs.back().searches.chirp_index == -pair.chirp_index) {
      jobs.back().pairs[1] = index;
    } else {
      jobs.push_back({pair, {index, -1}});
    }
  }
  std::vector<Job> all;
  for (const std::vector<Job>& jobs : kinds) all.insert(all.end(), jobs.begin(), jobs.end());
  return all;
}

DeviceJob device_job_of(const Job& job, Workspace& workspace, bool audited) {
  const Subject& subject = workspace.subject;
  const Levels& levels = workspace.levels(job.searches.fft_length);
  const double turns = chirp_coefficient(subject.plan.chirp_rate(job.searches), subject.parameters.sample_rate);
  const auto fixed = static_cast<std::uint64_t>(std::ldexp(std::fmod(std::abs(turns), 1), 64));
  const auto spectrum = static_cast<std::uint32_t>(job.pairs[0] * 2654435761U / 256 % levels.values.size());
  return {.rate = turns < 0 ? -fixed : fixed,
          .signs = job.pairs[1] < 0 ? 1U : 2U,
          .audited = audited && levels.values[spectrum] > 1e-6F ? spectrum : DeviceJob::not_audited,
          .loudness = levels.highest};
}

void check_job(const Job& job, const DeviceJob& before, const DeviceJob& after) {
  const int length = job.searches.fft_length;
  // No bin holds more than its whole spectrum.
  const bool possible_loudness = after.loudness >= before.loudness && after.loudness <= before.loudness * length;
  if (after.rate != before.rate || after.signs != before.signs || after.audited != before.audited ||
      !possible_loudness) {
    throw DeviceFault(fmt::format("memory check: a chirp rate's entry at FFT length {} has changed", length));
  }
  const double share = after.energy / energy_unit / 2;
  if (before.audited != DeviceJob::not_audited && std::abs(share - 1) > energy_tolerance) {
    throw DeviceFault(
        fmt::format("power check: a spectrum of FFT length {} has {:.3f} of its samples' power", length, share));
  }
}

}  // namespace mb
