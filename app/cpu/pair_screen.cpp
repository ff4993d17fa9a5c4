#include "cpu/pair_screen.hpp"

#include <algorithm>

#include "science/chirp.hpp"
#include "science/statistics.hpp"

namespace mb::cpu {
namespace {

/// The fast chirp adds up its phase differently, and a double holds the highest phase only so well.
double error_of_fast_spectra(double coefficient, double samples) {
  return Precision::transform_error + 0x1p-48 * std::abs(coefficient) * samples * samples;
}

void offer_peak(Kind kind, int pair, int spectrum, Claim claim, double threshold, Finds& finds) {
  const float ceiling = claim.value + claim.tolerance;
  finds.add({kind, pair, spectrum, 0, {}, ceiling >= threshold, ceiling, claim});
  finds.raise_bar(kind, claim.value - claim.tolerance);
}

/// For a score that is `length` where one element has all of the power.
Claim claim_of(float score, double error, std::size_t length) {
  const float at_least_1 = std::max(score, 1.F);
  return {score, at_least_1 * Precision(error, static_cast<float>(length)).margin(at_least_1)};
}

}  // namespace

PairScreen::PairScreen(const Subject& subject, bool fast_spectra, Brake& brake)
    : subject_(subject),
      fast_spectra_(fast_spectra),
      pacer_(brake),
      exact_spectra_(subject.samples, subject.parameters.sample_rate),
      windows_(subject) {}

void PairScreen::screen(int pair, Share share, Finds& finds) {
  if (!fast_spectra_ || subject_.plan.pairs[pair].fft_length < LaneFft::shortest) {
    return screen_exactly(pair, share, finds);
  }
  try {
    screen_fast(pair, share, finds);
  } catch (const TooFaint&) {
    // What was found up to here still holds.
    screen_exactly(pair, share, finds);
  }
}

LaneFft& PairScreen::fft_of(int length) { return ffts_.try_emplace(length, length).first->second; }

void PairScreen::screen_fast(int pair, Share share, Finds& finds) {
  const Parameters& parameters = subject_.parameters;
  const Pair& searches = subject_.plan.pairs[pair];
  const int length = searches.fft_length;
  const bool spikes = share.index == 0 && searches_spikes(parameters, length);
  const bool autocorrelations = share.index == 0 && searches_autocorrelations(parameters, length);
  const bool over_time = searches.gaussians || searches.pulses || searches_triplets(parameters, length);
  if (autocorrelations && !fast_autocorrelations_) {
    if (length / 2 < LaneFft::shortest) {
      fast_autocorrelations_.emplace(length);
    } else {
      fast_autocorrelations_.emplace(length, std::bind_front(&LaneFft::run, &fft_of(length / 2)));
    }
  }
  powers_.resize(std::max<std::size_t>(powers_.size(), over_time ? parameters.nsamples : length));

  const double coefficient = chirp_coefficient(subject_.plan.chirp_rate(searches), parameters.sample_rate);
  const double error = error_of_fast_spectra(coefficient, parameters.nsamples);
  const LaneChirp chirp(subject_.samples, coefficient);
  LaneFft& fft = fft_of(length);
  float highest_total = 0;
  for (int first = 0; first < parameters.nsamples; first += length) {
    pacer_.spend(length);
    const std::span powers(&powers_[over_time ? first : 0], length);
    const Spectrum spectrum{pair, first / length, powers, fft.powers(chirp, first, powers.data()), error};
    highest_total = std::max(highest_total, spectrum.summary.total);
    if (spikes) screen_spikes(spectrum, finds);
    if (autocorrelations) screen_autocorrelations(spectrum, *fast_autocorrelations_, finds);
  }
  if (over_time) screen_bins({pair, length, powers_, Precision(error, highest_total)}, share, finds);
}

void PairScreen::screen_exactly(int pair, Share share, Finds& finds) {
  const Parameters& parameters = subject_.parameters;
  const int length = subject_.plan.pairs[pair].fft_length;
  const bool spikes = share.index == 0 && searches_spikes(parameters, length);
  const bool autocorrelations = share.index == 0 && searches_autocorrelations(parameters, length);
  if (autocorrelations && !exact_autocorrelations_) exact_autocorrelations_.emplace(length);

  exact_spectra_.select(subject_.plan.chirp_rate(subject_.plan.pairs[pair]), length);
  for (int number = 0; number < exact_spectra_.count(); ++number) {
    pacer_.spend(length);
    const std::span<const float> powers = exact_spectra_.powers(number);
    if (!spikes && !autocorrelations) continue;
    const Spectrum spectrum{pair, number, powers, {largest_of(powers), static_cast<float>(sum_of(powers))}, 0};
    if (spikes) screen_spikes(spectrum, finds);
    if (autocorrelations) screen_autocorrelations(spectrum, *exact_autocorrelations_, finds);
  }
  screen_bins({pair, length, exact_spectra_.powers(0, exact_spectra_.count()), Precision()}, share, finds);
}

void PairScreen::screen_spikes(const Spectrum& spectrum, Finds& finds) const {
  const double threshold = subject_.parameters.spike_thresh;
  const std::size_t length = spectrum.powers.size();
  if (!(spectrum.summary.total > 0)) return;
  const Claim with_bin_0 = claim_of(spectrum.summary.top / spectrum.summary.total * length, spectrum.error, length);
  if (with_bin_0.value + with_bin_0.tolerance < std::min<double>(finds.bar(Kind::spike), threshold)) return;
  const std::vector<Peak> peaks = find_spikes(spectrum.powers, 1);
  const Claim claim = claim_of(peaks.empty() ? 0 : peaks.front().power, spectrum.error, length);
  offer_peak(Kind::spike, spectrum.pair, spectrum.number, claim, threshold, finds);
}

void PairScreen::screen_autocorrelations(const Spectrum& spectrum, AutocorrelationFinder& finder, Finds& finds) const {
  if (!(spectrum.summary.total > 0)) return;
  const std::vector<Peak> peaks = finder.find(spectrum.powers, 1);
  // A cosine term is off by twice the amplitudes' error, and by that of its own transform.
  const Claim claim = claim_of(peaks.empty() ? 0 : peaks.front().power, 2 * spectrum.error, spectrum.powers.size());
  offer_peak(Kind::autocorr, spectrum.pair, spectrum.number, claim, subject_.parameters.autocorr_thresh, finds);
}

void PairScreen::screen_bins(const PairPowers& powers, Share share, Finds& finds) {
  if (share.index == 0 && subject_.plan.pairs[powers.pair].gaussians) {
    if (!gaussians_) gaussians_.emplace(subject_.parameters);
    gaussians_->screen(powers, finds, pacer_);
  }
  windows_.screen(powers, share, finds, pacer_);
}

}  // namespace mb::cpu
