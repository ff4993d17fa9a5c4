#include "science/geometry.hpp"

namespace mb {

double duration(const Parameters& parameters) { return parameters.nsamples / parameters.sample_rate; }

double beam_width(const Parameters& parameters) {
  return parameters.beam_width * parameters.center_freq * 1e6 / parameters.center;
}

bool drifts(const Parameters& parameters) {
  const double slew = parameters.true_angle_range / duration(parameters);
  return parameters.pot_min_slew <= slew && slew <= parameters.pot_max_slew;
}

std::vector<int> fft_lengths(const Parameters& parameters) {
  std::vector<int> lengths;
  for (int bit = 0; bit < 31; ++bit) {
    if ((parameters.analysis_fft_lengths >> bit & 1) != 0) lengths.push_back(1 << bit);
  }
  return lengths;
}

Windows windows_of(const Parameters& parameters, int fft_length) {
  const int spectra = parameters.nsamples / fft_length;
  // The roundings to float are the stock application's, and can change a window's length by one.
  const double seconds = static_cast<float>(duration(parameters));
  const double slew = static_cast<float>(parameters.true_angle_range / seconds);
  const double beam_rate = static_cast<float>(slew / beam_width(parameters));
  const double per_beam = beam_rate * seconds < parameters.pulse_beams ? spectra : spectra / seconds / beam_rate;
  const int length = round_half_up(std::min<double>(per_beam * parameters.pulse_beams, spectra));
  return {spectra, length, length - round_half_up(per_beam * parameters.pot_overlap_factor)};
}

bool searches_spikes(const Parameters& parameters, int fft_length) {
  return fft_length >= std::ceil(parameters.spike_thresh) && parameters.spikes_per_spectrum > 0;
}

bool searches_autocorrelations(const Parameters& parameters, int fft_length) {
  return fft_length == parameters.autocorr_fftlen && parameters.autocorr_per_spectrum > 0;
}

bool searches_triplets(const Parameters& parameters, int fft_length) {
  const int length = windows_of(parameters, fft_length).length;
  return length >= parameters.triplet_min && length >= std::ceil(3 * parameters.triplet_thresh) &&
         length <= parameters.triplet_max;
}

}  // namespace mb
