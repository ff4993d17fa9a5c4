#include "science/check_parameters.hpp"

#include <fmt/core.h>

#include <bit>
#include <limits>
#include <string_view>

#include "science/geometry.hpp"
#include "science/plan.hpp"

namespace mb {
namespace {

constexpr double max_julian_day = 1e7;
constexpr double max_threshold = 1e6;

[[noreturn]] void refuse(std::string_view element, double value, std::string_view why) {
  throw InputError(fmt::format("<{}> is {}{}, {}", element, value, value == 0 ? " or missing" : "", why));
}

void within(std::string_view element, double value, double lowest, double highest) {
  if (!(value >= lowest && value <= highest))
    refuse(element, value, fmt::format("but must be from {} to {}", lowest, highest));
}

void power_of_two(std::string_view element, int value, int lowest, int highest) {
  if (value < lowest || value > highest || !std::has_single_bit<unsigned>(value)) {
    refuse(element, value, fmt::format("but must be a power of two from {} to {}", lowest, highest));
  }
}

void check_count(std::string_view list, std::string_view item, std::size_t count, std::size_t fewest,
                 std::size_t most) {
  if (count < fewest || count > most) {
    throw InputError(fmt::format("<{}> has {} <{}>, but must have from {} to {}", list, count, item, fewest, most));
  }
}

void check_observation(const Parameters& p) {
  power_of_two("nsamples", p.nsamples, min_samples, max_samples);
  within("sample_rate", p.sample_rate, 1, 1e9);
  within("center", p.center, 1, 1e13);
  within("base", p.base, 1, 1e13);
  within("center_freq", p.center_freq, 1e-6, 1e7);
  within("ifft_len", p.ifft_len, 1, 1 << 20);
  within("beam_width", p.beam_width, 1e-6, 360);
  within("true_angle_range", p.true_angle_range, 0, 3600);
  within("time_recorded_jd", p.time_recorded_jd, 1, max_julian_day);

  check_count("coords", "coordinate_t", p.track.size(), 2, 10'000);
  for (const TrackPoint& point : p.track) {
    within("time", point.time, 1, max_julian_day);
    within("ra", point.ra, -24, 48);
    within("dec", point.dec, -90, 90);
  }
}

void check_spectra(const Parameters& p) {
  const std::uint32_t lengths = p.analysis_fft_lengths;
  if (lengths == 0 || lengths % 2 != 0 || lengths >= 2U * p.nsamples) {
    refuse("analysis_fft_lengths", lengths,
           fmt::format("but must be a sum of powers of two from 2 to <nsamples>, {}", p.nsamples));
  }
  power_of_two("bsmooth_chunk_size", p.bsmooth_chunk_size, 2, p.nsamples);
  within("bsmooth_boxcar_length", p.bsmooth_boxcar_length, 2, p.bsmooth_chunk_size);
  within("max_signals", p.max_signals, 1, 100'000);
}

void check_detectors(const Parameters& p) {
  within("spike_thresh", p.spike_thresh, 1, max_threshold);
  within("spikes_per_spectrum", p.spikes_per_spectrum, 0, 64);

  within("autocorr_per_spectrum", p.autocorr_per_spectrum, 0, 64);
  if (p.autocorr_fftlen != 0) power_of_two("autocorr_fftlen", p.autocorr_fftlen, 16, max_samples);
  within("autocorr_thresh", p.autocorr_thresh, p.autocorr_fftlen != 0 ? 1 : 0, max_threshold);

  within("gauss_null_chi_sq_thresh", p.gauss_null_chi_sq_thresh, 0, max_threshold);
  within("gauss_chi_sq_thresh", p.gauss_chi_sq_thresh, 0.01, max_threshold);
  within("gauss_power_thresh", p.gauss_power_thresh, 0.01, max_threshold);
  within("gauss_peak_power_thresh", p.gauss_peak_power_thresh, 0.01, max_threshold);
  within("gauss_pot_length", p.gauss_pot_length, 8, 256);

  within("pulse_thresh", p.pulse_thresh, 1, max_threshold);
  within("pulse_display_thresh", p.pulse_display_thresh, 0.01, 1);
  within("pulse_min", p.pulse_min, 8, max_pulse_window);
  within("pulse_max", p.pulse_max, p.pulse_min, max_pulse_window);
  within("pulse_fft_max", p.pulse_fft_max, 0, max_samples);
  within("pulse_pot_length", p.pulse_pot_length, 0, max_pulse_window);
  within("pulse_beams", p.pulse_beams, 0.1, 100);

  within("triplet_thresh", p.triplet_thresh, 1.5, max_threshold);
  within("triplet_min", p.triplet_min, 1, max_samples);
  within("triplet_max", p.triplet_max, 0, max_samples);

  within("pot_overlap_factor", p.pot_overlap_factor, 0, 0.95);
  within("pot_t_offset", p.pot_t_offset, 0, 100);
  within("pot_min_slew", p.pot_min_slew, 0, 1e6);
  within("pot_max_slew", p.pot_max_slew, 0, 1e6);
}

void check_beam_crossings(const Parameters& p) {
  const double beams = p.true_angle_range / beam_width(p);
  if (beams > 1e6) refuse("true_angle_range", p.true_angle_range, "which is more than a million times <beam_width>");
  if (drifts(p) && beams < 1e-3) {
    refuse("pot_min_slew", p.pot_min_slew, "so Gaussians would be searched though the telescope stands still");
  }
}

/// Whether pulse_min, pulse_max and pulse_fft_max let pulses be searched at this length.
bool may_fold(const Parameters& p, int fft_length) {
  const double spectra = p.nsamples / (std::max(p.true_angle_range / beam_width(p), 1.0) * p.pulse_beams * fft_length);
  constexpr double rounding = 1e-6;
  return fft_length <= p.pulse_fft_max && spectra >= p.pulse_min - rounding && spectra <= p.pulse_max + rounding;
}

void check_windows(const Parameters& p) {
  constexpr int shortest_fold = 8;
  constexpr int most_overlapping = 64;
  for (const int fft_length : fft_lengths(p)) {
    const Windows windows = windows_of(p, fft_length);
    const bool folds = may_fold(p, fft_length);
    if (folds && (windows.length < shortest_fold || windows.length > max_pulse_window)) {
      refuse("pulse_beams", p.pulse_beams,
             fmt::format("which makes a pulse window of {} spectra, where {} to {} are allowed", windows.length,
                         shortest_fold, max_pulse_window));
    }
    if ((folds || searches_triplets(p, fft_length)) &&
        (windows.advance < 1 || windows.length / windows.advance > most_overlapping)) {
      refuse("pot_overlap_factor", p.pot_overlap_factor,
             fmt::format("so the windows of FFT length {} hardly advance", fft_length));
    }
  }
}

void check_plan(const Parameters& p) {
  within("chirp_resolution", p.chirp_resolution, 1e-6, 1e6);
  check_count("chirps", "chirp_parameter_t", p.chirps.size(), 1, 64);
  double unit = std::numeric_limits<double>::infinity();
  double pairs = 0;
  double widest = 0;
  for (const ChirpRange& range : p.chirps) {
    within("chirp_limit", range.limit, 0, 1e6);
    widest = std::max(widest, range.limit);
    for (const int fft_length : fft_lengths(p)) {
      const double step = chirp_step(p, fft_length);
      if (!(step > 0)) refuse("pot_min_slew", p.pot_min_slew, "which makes the chirp step 0");
      unit = std::min(unit, step);
      if ((range.fft_len_flags & fft_length) != 0) pairs += 1 + 2 * std::floor(range.limit / step);
    }
  }
  if (pairs == 0)
    throw InputError("no <fft_len_flags> has a length of <analysis_fft_lengths>, so there is nothing to search");
  if (pairs > max_pairs || widest / unit > 1 << 30) {
    throw InputError(
        fmt::format("the chirp step of {:.3g} Hz/s is too fine: <chirp_resolution> and <chirp_limit> ask for {:.0f} "
                    "pairs of a chirp rate and an FFT length, "
                    "and the limits are {} pairs and 2^30 steps",
                    unit, pairs, max_pairs));
  }
}

}  // namespace

void check_parameters(const Parameters& parameters) {
  // Each of these relies on the ones before it.
  check_observation(parameters);
  check_spectra(parameters);
  check_detectors(parameters);
  check_beam_crossings(parameters);
  check_windows(parameters);
  check_plan(parameters);
}

}  // namespace mb
