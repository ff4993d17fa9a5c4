#include "science/describe.hpp"

#include <algorithm>
#include <cmath>

#include "science/geometry.hpp"
#include "science/statistics.hpp"

namespace mb {
namespace {

TrackPoint pointing_at(const std::vector<TrackPoint>& track, double time) {
  const auto end =
      std::find_if(track.begin() + 1, track.end() - 1, [&](const TrackPoint& p) { return p.time >= time; });
  const TrackPoint& start = *(end - 1);
  double ra_change = end->ra - start.ra;
  if (std::abs(ra_change) > 12) ra_change -= std::copysign(24, ra_change);
  const double part = end->time != start.time ? (time - start.time) / (end->time - start.time) : 0;
  const double ra = start.ra + part * ra_change;
  return {time, ra - 24 * std::floor(ra / 24), start.dec + part * (end->dec - start.dec)};
}

double frequency_of(const Describer& pair, int bin) {
  const int length = pair.fft_length;
  const int signed_bin = bin < length - length / 2 / pair.parameters.ifft_len ? bin : bin - length;
  return pair.parameters.base + pair.parameters.sample_rate * signed_bin / length;
}

double seconds_of(const Describer& pair, double spectra) {
  return spectra * pair.fft_length / pair.parameters.sample_rate;
}

/// The fields that every kind has.
Signal locate(const Describer& pair, Kind kind, double frequency, double seconds, float peak, float mean) {
  const Parameters& parameters = pair.parameters;
  const double band = parameters.sample_rate;
  const double lowest = parameters.base - band / (2.0 * parameters.ifft_len);
  double detected = frequency + pair.chirp_rate * seconds;
  if (detected < lowest) detected += band * std::ceil((lowest - detected) / band);
  if (detected > lowest + band) detected -= band * std::ceil((detected - lowest - band) / band);
  const TrackPoint pointing = pointing_at(parameters.track, parameters.time_recorded_jd + seconds / 86400);
  return {.kind = kind,
          .peak_power = peak,
          .mean_power = mean,
          .time = pointing.time,
          .ra = pointing.ra,
          .decl = pointing.dec,
          .freq = frequency,
          .detection_freq = detected,
          .fft_len = pair.fft_length,
          .chirp_rate = pair.chirp_rate,
          .score = peak};
}

}  // namespace

Signal Describer::spike(const Peak& peak, int spectrum) const {
  return locate(*this, Kind::spike, frequency_of(*this, peak.index), seconds_of(*this, spectrum + 0.5), peak.power, 1);
}

Signal Describer::autocorrelation(const Peak& peak, int spectrum) const {
  Signal signal = locate(*this, Kind::autocorr, parameters.center, seconds_of(*this, spectrum + 0.5), peak.power, 1);
  signal.delay = peak.index / parameters.sample_rate;
  return signal;
}

Signal Describer::gaussian(const Gaussian& fit, int bin, const GaussianModel& model,
                           std::span<const float> profile) const {
  const double seconds = (fit.offset + 0.5) / model.length * static_cast<float>(duration(parameters));
  Signal signal = locate(*this, Kind::gaussian, frequency_of(*this, bin), seconds, fit.peak, fit.floor);
  signal.sigma = model.sigma;
  signal.chisqr = fit.chisqr;
  signal.null_chisqr = fit.null_chisqr;
  signal.max_power = largest_of(profile);
  for (const float power : profile) signal.pot.push_back(round_half_up(power * 255 / signal.max_power));
  signal.score = model.score(fit.chisqr, fit.null_chisqr);
  return signal;
}

Signal Describer::triplet(const Triplet& triplet, int bin, int window_start) const {
  const double seconds = seconds_of(*this, window_start + (triplet.first + triplet.last) / 2.0 + 0.5);
  Signal signal =
      locate(*this, Kind::triplet, frequency_of(*this, bin), seconds, triplet.peak_power, triplet.mean_power);
  signal.period = static_cast<float>(seconds_of(*this, (triplet.last - triplet.first) / 2.0));
  return signal;
}

Signal Describer::pulse(const Pulse& pulse, int bin, int window_start, int window_length) const {
  const int middle = window_start + window_length / 2;
  Signal signal = locate(*this, Kind::pulse, frequency_of(*this, bin), seconds_of(*this, middle + 0.5),
                         pulse.peak_power, pulse.mean_power);
  signal.period = static_cast<float>(seconds_of(*this, pulse.period));
  signal.snr = pulse.snr;
  signal.thresh = pulse.thresh;
  signal.len_prof = pulse.profile_length;
  signal.pot = pulse.profile;
  signal.score = pulse.score();
  return signal;
}

}  // namespace mb
