#pragma once

#include <complex>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace mb {

using Sample = std::complex<float>;

/// The input is at fault, not the program or the device. The message is one line that names the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct TrackPoint {
  double time = 0;  ///< Julian days
  double ra = 0;    ///< hours
  double dec = 0;   ///< degrees
};

struct ChirpRange {
  double limit = 0;                 ///< Hz/s
  std::uint32_t fft_len_flags = 0;  ///< the FFT lengths, as a sum of powers of two
};

/// What a workunit's header says about the search. Names are those of its elements.
/// All of science/ assumes values that `check_parameters` accepts.
struct Parameters {
  int nsamples = 0;
  double true_angle_range = 0;  ///< degrees
  double time_recorded_jd = 0;
  std::vector<TrackPoint> track;
  double sample_rate = 0;  ///< Hz
  double base = 0;         ///< Hz
  double center = 0;       ///< Hz
  int ifft_len = 1;
  double beam_width = 0;   ///< degrees, at center_freq
  double center_freq = 0;  ///< the receiver's, MHz

  int bsmooth_boxcar_length = 0;
  int bsmooth_chunk_size = 0;
  std::uint32_t analysis_fft_lengths = 0;
  double chirp_resolution = 0;
  std::vector<ChirpRange> chirps;
  int max_signals = 0;

  double spike_thresh = 0;
  int spikes_per_spectrum = 0;

  double autocorr_thresh = 0;
  int autocorr_per_spectrum = 0;
  int autocorr_fftlen = 0;

  double gauss_null_chi_sq_thresh = 0;
  double gauss_chi_sq_thresh = 0;
  double gauss_power_thresh = 0;
  double gauss_peak_power_thresh = 0;
  int gauss_pot_length = 0;

  double pulse_thresh = 0;
  double pulse_display_thresh = 0;
  int pulse_max = 0;
  int pulse_min = 0;
  int pulse_fft_max = 0;
  int pulse_pot_length = 0;
  double pulse_beams = 0;

  double triplet_thresh = 0;
  int triplet_max = 0;
  int triplet_min = 0;

  double pot_overlap_factor = 0;
  double pot_t_offset = 0;
  double pot_min_slew = 0;
  double pot_max_slew = 0;
};

}  // namespace mb
