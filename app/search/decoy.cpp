#include "search/decoy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "science/geometry.hpp"
#include "search/decoy_powers.hpp"
#include "search/measurer.hpp"

namespace mb {
namespace {

constexpr double beams = 8;
constexpr double just_below = 0.999;
/// No screen has wider margins, so a claim with a wider one is wrong in itself.
constexpr float widest_margin = 0.1F;

/// The thresholds are open, until the planted signals are known.
Parameters parameters_of(const DecoyShape& shape) {
  const int spectra = shape.nsamples() / shape.fft_length;
  return {.nsamples = shape.nsamples(),
          .true_angle_range = beams,
          .time_recorded_jd = 1,
          .track = {{1, 0, 0}, {2, 0, 0}},
          .sample_rate = 9765.625,
          .base = 1e6,
          .center = 1e6,
          .beam_width = 1,
          .center_freq = 1,
          .analysis_fft_lengths = static_cast<std::uint32_t>(shape.fft_length),
          .max_signals = 1000,
          .spike_thresh = 1,
          .spikes_per_spectrum = shape.searched[Kind::spike] ? 1 : 0,
          .autocorr_thresh = 1,
          .autocorr_per_spectrum = 1,
          .autocorr_fftlen = shape.searched[Kind::autocorr] ? shape.fft_length : 0,
          .gauss_null_chi_sq_thresh = 1,
          .gauss_chi_sq_thresh = 1e6,
          .gauss_power_thresh = 1,
          .gauss_peak_power_thresh = 1,
          .gauss_pot_length = shape.gauss_pot_length,
          .pulse_thresh = 20,
          .pulse_display_thresh = 0.5,
          .pulse_max = shape.window,
          .pulse_beams = beams * shape.window / spectra,
          .triplet_thresh = 3,
          .triplet_max = shape.searched[Kind::triplet] ? shape.window : 0,
          .pot_t_offset = 1,
          .pot_max_slew = shape.searched[Kind::gaussian] ? 1e6 : 0};
}

Plan plan_of(const DecoyShape& shape, std::uint64_t seed) {
  Plan plan{20 + static_cast<double>(seed % 1000) * 0.0791};
  // Triplets may take another kernel where pulses are not searched with them.
  const bool both_ways = shape.searched[Kind::pulse] && shape.searched[Kind::triplet];
  for (int job = 0; job < shape.jobs * (both_ways ? 2 : 1); ++job) {
    const bool pulses = shape.searched[Kind::pulse] && job < shape.jobs;
    const int first = job % 2 == 0 ? 1 : -1;
    for (const int index : {first, -first}) {
      plan.pairs.push_back({index, shape.fft_length, shape.searched[Kind::gaussian], pulses});
    }
  }
  return plan;
}

void set_gaussian_cuts(Parameters& parameters, const Signal& fit) {
  parameters.gauss_null_chi_sq_thresh = fit.null_chisqr * just_below;
  parameters.gauss_chi_sq_thresh = fit.chisqr / just_below;
  parameters.gauss_power_thresh = fit.max_power * just_below;
  parameters.gauss_peak_power_thresh = fit.peak_power / fit.mean_power * just_below;
}

bool covers(const Candidate& candidate, const Candidate& answer) {
  return candidate.may_log && candidate.kind == answer.kind && candidate.line == answer.line &&
         candidate.window == answer.window &&
         (answer.kind != Kind::pulse ||
          (candidate.chains.first <= answer.chains.first && answer.chains.last <= candidate.chains.last));
}

}  // namespace

int DecoyShape::nsamples() const {
  const unsigned spectra = std::max(window, searched[Kind::gaussian] ? gauss_pot_length : 1);
  return std::max(least_samples, fft_length * static_cast<int>(std::bit_ceil(spectra)));
}

Decoy::Decoy(const DecoyShape& shape, std::uint64_t seed) : subject_{parameters_of(shape), {}, plan_of(shape, seed)} {
  Parameters& parameters = subject_.parameters;
  const DecoyPowers powers(parameters, shape, seed);
  subject_.samples = powers.samples(subject_.plan.chirp_unit);

  Measurer measurer(subject_);
  PerKind<float> weakest{};
  weakest.fill(INFINITY);
  std::optional<Signal> gaussian;
  for (Candidate place : powers.places()) {
    Log log{.gate_set_at = Position{}};
    const float value = measurer.measure(place, log);
    if (log.logged.empty()) continue;
    place.claim = Claim{value};
    answers_.push_back(place);
    weakest[place.kind] = std::min(weakest[place.kind], value);
    if (place.kind == Kind::gaussian) gaussian = std::ranges::max(log.logged, {}, &Signal::peak_power);
  }
  const auto tighten = [&](double& threshold, Kind kind) {
    if (std::isfinite(weakest[kind])) threshold = weakest[kind] * just_below;
  };
  tighten(parameters.spike_thresh, Kind::spike);
  tighten(parameters.autocorr_thresh, Kind::autocorr);
  tighten(parameters.triplet_thresh, Kind::triplet);
  if (gaussian) set_gaussian_cuts(parameters, *gaussian);  // they all have one profile
}

Decoy::Marks Decoy::judge(Screen& screen, const std::string& check) const {
  const std::vector<Pair>& pairs = subject_.plan.pairs;
  Bars logged_only{};
  logged_only.fill(INFINITY);
  const Screening screening = screen.screen({0, static_cast<int>(pairs.size())}, logged_only);
  std::vector<std::vector<Candidate>> by_pair(pairs.size());
  for (const Candidate& candidate : screening.candidates) by_pair[candidate.pair].push_back(candidate);

  Marks marks;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (pairs[pair].chirp_index < 0) continue;
    for (const Candidate& answer : answers_) {
      if (answer.kind == Kind::pulse && !pairs[pair].pulses) continue;
      ++marks.signals;
      const float value = answer.claim.value_or(Claim{}).value;
      const auto wrong = [&](const std::string& what) {
        return DeviceFault(fmt::format("{}: a planted {} of {:.5g} at FFT length {} {}", check, name_of(answer.kind),
                                       value, pairs[pair].fft_length, what));
      };
      std::optional<Claim> claim;
      bool left_to_host = false;
      for (const Candidate& candidate : by_pair[pair]) {
        if (!covers(candidate, answer)) continue;
        left_to_host |= !candidate.claim;
        if (candidate.claim && (!claim || candidate.claim->value > claim->value)) claim = candidate.claim;
      }
      // A pulse shows in many chains, which a screen need not list.
      if (!claim && left_to_host && answer.kind == Kind::pulse) continue;
      if (!claim) throw wrong("was missed");
      const float error = std::abs(claim->value - value);
      if (!(error <= claim->tolerance && error <= widest_margin * std::max(value, 18.F))) {
        throw wrong(fmt::format("was screened as {:.5g}", claim->value));
      }
      marks.worst_error = std::max(marks.worst_error, error / claim->tolerance);
    }
  }
  return marks;
}

}  // namespace mb
