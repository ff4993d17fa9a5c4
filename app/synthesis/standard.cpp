#include "synthesis/standard.hpp"

#include <algorithm>

#include "science/geometry.hpp"

namespace mb {
namespace {

void set_observation(Parameters& p, double angle_range) {
  p.true_angle_range = angle_range;
  p.time_recorded_jd = 2460000.5;
  p.sample_rate = 9765.625;
  p.base = 1420000000;
  p.center = p.base;
  p.beam_width = 0.05;
  p.center_freq = 1420;
  p.track = {{p.time_recorded_jd, 7.5, 0}, {p.time_recorded_jd + duration(p) / 86400, 7.5 + angle_range / 15, 0}};
}

void set_detectors(Parameters& p) {
  p.spike_thresh = 24;
  p.spikes_per_spectrum = 1;
  p.autocorr_thresh = 17.8;
  p.autocorr_per_spectrum = 1;
  p.autocorr_fftlen = p.nsamples / 8;
  p.gauss_null_chi_sq_thresh = 2.25;
  p.gauss_chi_sq_thresh = 1.42;
  p.gauss_power_thresh = 3;
  p.gauss_peak_power_thresh = 3.2;
  p.gauss_pot_length = 64;
  p.pulse_thresh = 20;
  p.pulse_display_thresh = 0.5;
  p.pulse_max = p.nsamples < standard_samples ? p.nsamples / 32 : 40960;
  p.pulse_min = 16;
  p.pulse_fft_max = 8192;
  p.pulse_pot_length = 256;
  p.pulse_beams = 1;
  p.triplet_thresh = 9.2;
  p.triplet_max = 131072;
  p.triplet_min = 16;
  p.pot_overlap_factor = 0.5;
  p.pot_t_offset = 1;
}

}  // namespace

Parameters standard_parameters(int nsamples, double angle_range) {
  Parameters p{.nsamples = nsamples};
  set_observation(p, angle_range);
  set_detectors(p);
  const double size = static_cast<double>(nsamples) / standard_samples;
  // So that the class depends on the angle range alone.
  p.pot_min_slew = 0.0021 / size;
  p.pot_max_slew = 0.0105 / size;
  p.bsmooth_chunk_size = std::min(nsamples, 32768);
  p.bsmooth_boxcar_length = p.bsmooth_chunk_size / 4;
  p.analysis_fft_lengths = fft_flags(8, nsamples / 8);
  p.max_signals = 1000;
  // Chirp steps shrink with the square of the duration, so this keeps a longer workunit's pairs as many.
  const double reach = size < 1 ? 0.25 : 1 / (size * size);
  p.chirp_resolution = size < 1 ? 0.333 : 0.1665;
  p.chirps = {{30 * reach, p.analysis_fft_lengths}, {100 * reach, fft_flags(8, nsamples / 32)}};
  return p;
}

void limit_chirps(Parameters& parameters, double limit) {
  const double widest = std::ranges::max(parameters.chirps, {}, &ChirpRange::limit).limit;
  for (ChirpRange& range : parameters.chirps) range.limit = widest > 0 ? range.limit / widest * limit : limit;
}

}  // namespace mb
