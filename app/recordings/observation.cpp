#include "recordings/observation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "recordings/thresholds.hpp"
#include "science/check_parameters.hpp"
#include "science/geometry.hpp"
#include "synthesis/standard.hpp"

namespace mb {
namespace {

constexpr double julian_day_of_1970 = 2440587.5;
constexpr double sidereal_degrees_a_second = 360 / 86164.0905;
/// Of each kind in a workunit. Half of the aim, as false signals come in bunches at neighbouring chirp rates.
constexpr double false_signals = 0.5;

double cos_dec(const Observation& observation) { return std::cos(observation.dec * std::numbers::pi / 180); }

double drift_of(const Observation& observation) {
  return observation.drift.value_or(sidereal_degrees_a_second * cos_dec(observation));
}

double ra_after(const Observation& observation, double seconds) {
  const double ra = observation.ra + drift_of(observation) / cos_dec(observation) / 15 * seconds;
  return ra - 24 * std::floor(ra / 24);
}

}  // namespace

void check_observation(const Observation& observation) {
  const auto within = [](const char* option, double value, double lowest, double highest, const char* unit) {
    if (!(value >= lowest && value <= highest)) {
      throw InputError(fmt::format("{} is {}, but must be from {} to {} {}", option, value, lowest, highest, unit));
    }
  };
  within("--beam", observation.beam, 0.001, 360, "degrees");
  within("--ra", observation.ra, 0, 24, "hours");
  within("--dec", observation.dec, -90, 90, "degrees");
  within("--drift", drift_of(observation), -1, 1, "degrees a second");
  within("--chirp-limit", observation.chirp_limit.value_or(0), 0, 1e6, "Hz/s");
  within("--max-signals", observation.max_signals, 1, 100'000, "signals");
}

Parameters observation_parameters(const Observation& observation, int nsamples, double sample_rate,
                                  double false_share) {
  const Parameters standard = standard_parameters(standard_samples, 0);
  Parameters p = standard_parameters(nsamples, 0);
  p.sample_rate = sample_rate;
  const double seconds = duration(p);
  p.true_angle_range = std::abs(drift_of(observation)) * seconds;
  p.beam_width = observation.beam;
  // Counted in beams a workunit, these are Arecibo's limits, and the lower one sets the chirp steps of folding.
  const double slew_scale = observation.beam / standard.beam_width * duration(standard) / seconds;
  p.pot_min_slew = standard.pot_min_slew * slew_scale;
  p.pot_max_slew = standard.pot_max_slew * slew_scale;
  p.pulse_max = standard.pulse_max;
  p.max_signals = observation.max_signals;
  // Short enough to follow the slopes at a receiver's band edges.
  p.bsmooth_boxcar_length = p.bsmooth_chunk_size / 16;
  // Real workunits, whose searches are as large, have from 2.07 to 2.48.
  p.gauss_null_chi_sq_thresh = 2.48;

  p.chirp_resolution = standard.chirp_resolution;
  const double affordable = standard.chirps.back().limit * std::min(1.0, std::pow(duration(standard) / seconds, 2));
  limit_chirps(p, observation.chirp_limit.value_or(affordable));
  // A range that the user asks for holds for every FFT length.
  if (observation.chirp_limit) p.chirps = {{*observation.chirp_limit, p.analysis_fft_lengths}};

  check_parameters(p);
  set_thresholds(p, false_share * false_signals);
  return p;
}

void place_workunit(Parameters& parameters, const Observation& observation, double frequency, double start,
                    double recording_start) {
  const auto point = [&](double time) {
    return TrackPoint{julian_day_of_1970 + time / 86400, ra_after(observation, time - recording_start),
                      observation.dec};
  };
  parameters.track = {point(start), point(start + duration(parameters))};
  parameters.time_recorded_jd = parameters.track.front().time;
  parameters.base = frequency;
  parameters.center = frequency;
  parameters.center_freq = frequency / 1e6;
  check_parameters(parameters);
}

}  // namespace mb
