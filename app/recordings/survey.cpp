#include "recordings/survey.hpp"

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

double cos_dec(const Survey& survey) { return std::cos(survey.dec * std::numbers::pi / 180); }

double drift_of(const Survey& survey) { return survey.drift.value_or(sidereal_degrees_a_second * cos_dec(survey)); }

double ra_after(const Survey& survey, double seconds) {
  const double ra = survey.ra + drift_of(survey) / cos_dec(survey) / 15 * seconds;
  return ra - 24 * std::floor(ra / 24);
}

}  // namespace

void check_survey(const Survey& survey) {
  const auto within = [](const char* option, double value, double lowest, double highest, const char* unit) {
    if (!(value >= lowest && value <= highest)) {
      throw InputError(fmt::format("{} is {}, but must be from {} to {} {}", option, value, lowest, highest, unit));
    }
  };
  within("--beam", survey.beam, 0.001, 360, "degrees");
  within("--ra", survey.ra, 0, 24, "hours");
  within("--dec", survey.dec, -90, 90, "degrees");
  within("--drift", drift_of(survey), -1, 1, "degrees a second");
  within("--chirp-limit", survey.chirp_limit.value_or(0), 0, 1e6, "Hz/s");
  within("--max-signals", survey.max_signals, 1, 100'000, "signals");
}

Parameters survey_parameters(const Survey& survey, int nsamples, double sample_rate) {
  const Parameters standard = standard_parameters(standard_samples, 0);
  Parameters p = standard_parameters(nsamples, 0);
  p.sample_rate = sample_rate;
  const double seconds = duration(p);
  p.true_angle_range = std::abs(drift_of(survey)) * seconds;
  p.beam_width = survey.beam;
  // Counted in beams a workunit, these are Arecibo's limits, and the lower one sets the chirp steps of folding.
  const double slew_scale = survey.beam / standard.beam_width * duration(standard) / seconds;
  p.pot_min_slew = standard.pot_min_slew * slew_scale;
  p.pot_max_slew = standard.pot_max_slew * slew_scale;
  p.pulse_max = standard.pulse_max;
  p.max_signals = survey.max_signals;
  // Short enough to follow the slopes at a receiver's band edges.
  p.bsmooth_boxcar_length = p.bsmooth_chunk_size / 16;
  // Above the values of real work, which has at least as many trials and under one false Gaussian a workunit.
  p.gauss_null_chi_sq_thresh = 2.3;

  p.chirp_resolution = standard.chirp_resolution;
  const double affordable = standard.chirps.back().limit * std::min(1.0, std::pow(duration(standard) / seconds, 2));
  limit_chirps(p, survey.chirp_limit.value_or(affordable));
  // A range that the user asks for holds for every FFT length.
  if (survey.chirp_limit) p.chirps = {{*survey.chirp_limit, p.analysis_fft_lengths}};

  check_parameters(p);
  set_thresholds(p, false_signals);
  return p;
}

void place_workunit(Parameters& parameters, const Survey& survey, double frequency, double start,
                    double recording_start) {
  const auto point = [&](double time) {
    return TrackPoint{julian_day_of_1970 + time / 86400, ra_after(survey, time - recording_start), survey.dec};
  };
  parameters.track = {point(start), point(start + duration(parameters))};
  parameters.time_recorded_jd = parameters.track.front().time;
  parameters.base = frequency;
  parameters.center = frequency;
  parameters.center_freq = frequency / 1e6;
  check_parameters(parameters);
}

}  // namespace mb
