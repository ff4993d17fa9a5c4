#include "search/measurer.hpp"

#include <fmt/core.h>

#include "science/geometry.hpp"
#include "science/statistics.hpp"

namespace mb {
namespace {

/// Orders a spectrum's autocorrelations after all of its spikes.
constexpr int first_autocorr_step = 1 << 24;

Position stepped(Position position, int steps) {
  position.step += steps;
  return position;
}

}  // namespace

Position position_of(const Candidate& candidate) {
  switch (candidate.kind) {
    case Kind::spike:
      return {candidate.pair, 0, candidate.line, 0};
    case Kind::autocorr:
      return {candidate.pair, 0, candidate.line, first_autocorr_step};
    case Kind::gaussian:
      return {candidate.pair, 1, candidate.line, 0};
    default:
      return {candidate.pair, 2, candidate.line, 2 * candidate.window + (candidate.kind == Kind::pulse ? 1 : 0)};
  }
}

Measurer::Measurer(const Subject& subject)
    : subject_(subject), parameters_(subject.parameters), spectra_(subject.samples, parameters_.sample_rate) {
  if (drifts(parameters_)) gaussian_model_.emplace(parameters_);
}

float Measurer::measure(const Candidate& candidate, Log& log) {
  ++measured_;
  const float value = candidate.kind == Kind::gaussian  ? measure_gaussians(candidate, log)
                      : candidate.kind == Kind::triplet ? measure_triplets(candidate, log)
                      : candidate.kind == Kind::pulse   ? measure_pulses(candidate, log)
                                                        : measure_peaks(candidate, log);
  if (!candidate.claim) return value;
  const float error = std::abs(value - candidate.claim->value);
  if (error > worst_claims_[candidate.kind] * candidate.claim->tolerance)
    worst_claims_[candidate.kind] = error / candidate.claim->tolerance;
  if (!(error <= candidate.claim->tolerance)) {
    throw DeviceFault(fmt::format("claim check: a {} at FFT length {} was screened as {:.5g} but measures {:.5g}",
                                  name_of(candidate.kind), spectra_.fft_length(), candidate.claim->value, value));
  }
  return value;
}

std::optional<Candidate> Measurer::find_gate_setter(Slab slab, Brake& brake) {
  for (int pair = std::max(slab.first, gate_sought_until_); pair < slab.end && !gate_setter_;
       gate_sought_until_ = ++pair) {
    if (!subject_.plan.pairs[pair].gaussians) continue;
    brake.obey();
    const int length = select(pair).fft_length;
    const std::vector<float> sums =
        sum_over_time(spectra_.powers(0, spectra_.count()), length, gaussian_model_->length);
    for (int bin = 1; bin < length && !gate_setter_; ++bin) {
      const std::vector<float> profile = gaussian_profile(sums, length, bin);
      bool gate_set = false;
      find_gaussians(*gaussian_model_, profile, spectra_.count() / gaussian_model_->length, gate_set);
      if (gate_set) gate_setter_ = Candidate{.kind = Kind::gaussian, .pair = pair, .line = bin};
    }
  }
  return gate_setter_ && gate_setter_->pair < slab.end ? gate_setter_ : std::nullopt;
}

Describer Measurer::select(int pair) {
  const Pair& chosen = subject_.plan.pairs[pair];
  const double rate = subject_.plan.chirp_rate(chosen);
  spectra_.select(rate, chosen.fft_length);
  return {parameters_, chosen.fft_length, rate};
}

float Measurer::measure_peaks(const Candidate& candidate, Log& log) {
  const Describer describe = select(candidate.pair);
  const std::span<const float> spectrum = spectra_.powers(candidate.line);
  const bool spikes = candidate.kind == Kind::spike;
  if (!spikes && !autocorrelations_) autocorrelations_.emplace(parameters_.autocorr_fftlen);
  const std::vector<Peak> peaks = spikes ? find_spikes(spectrum, parameters_.spikes_per_spectrum)
                                         : autocorrelations_->find(spectrum, parameters_.autocorr_per_spectrum);
  const double threshold = spikes ? parameters_.spike_thresh : parameters_.autocorr_thresh;
  int rank = 0;
  for (const Peak& peak : peaks) {
    const Signal signal =
        spikes ? describe.spike(peak, candidate.line) : describe.autocorrelation(peak, candidate.line);
    const Position position = stepped(position_of(candidate), rank++);
    peak.power > threshold ? log.add(signal, position) : log.offer(signal, position);
  }
  return peaks.empty() ? 0 : peaks.front().power;
}

float Measurer::measure_gaussians(const Candidate& candidate, Log& log) {
  const Describer describe = select(candidate.pair);
  const GaussianModel& model = *gaussian_model_;
  const std::vector<float> powers = spectra_.bin_over_time(candidate.line, 0, spectra_.count());
  const std::vector<float> profile = gaussian_profile(sum_over_time(powers, 1, model.length), 1, 0);
  bool gate_set = log.gate_set_at && *log.gate_set_at < position_of(candidate);
  for (const Gaussian& fit : find_gaussians(model, profile, spectra_.count() / model.length, gate_set)) {
    const Signal signal = describe.gaussian(fit, candidate.line, model, profile);
    const Position position = stepped(position_of(candidate), fit.offset);
    fit.logged ? log.add(signal, position) : log.offer(signal, position);
  }
  return largest_of(profile);
}

float Measurer::measure_triplets(const Candidate& candidate, Log& log) {
  const Describer describe = select(candidate.pair);
  const Windows windows = windows_of(parameters_, describe.fft_length);
  const int start = windows.start(candidate.window);
  const std::vector<float> window = spectra_.bin_over_time(candidate.line, start, windows.length);
  const auto threshold = static_cast<float>(parameters_.triplet_thresh);
  for (const Triplet& triplet : find_triplets(window, threshold, parameters_.max_signals)) {
    log.add(describe.triplet(triplet, candidate.line, start), position_of(candidate));
  }
  return largest_of(window) / mean_of(window);
}

float Measurer::measure_pulses(const Candidate& candidate, Log& log) {
  const Describer describe = select(candidate.pair);
  const Windows windows = windows_of(parameters_, describe.fft_length);
  const int start = windows.start(candidate.window);
  const std::vector<float> window = spectra_.bin_over_time(candidate.line, start, windows.length);
  const PulseFinder& finder = pulse_finders_.try_emplace(windows.length, parameters_, windows.length).first->second;
  auto bar = static_cast<float>(log.best_score(Kind::pulse));
  if (candidate.claim) bar = std::min(bar, candidate.claim->value - candidate.claim->tolerance);
  const WindowPulses found = finder.find(window, candidate.chains, bar);
  if (found.best) log.offer(describe.pulse(*found.best, candidate.line, start, windows.length), position_of(candidate));
  if (found.logged)
    log.add(describe.pulse(*found.logged, candidate.line, start, windows.length), position_of(candidate));
  if (found.best) return found.best->score();
  // Folds below the display threshold have no score, so a claim that low cannot be checked.
  return std::min(candidate.claim ? candidate.claim->value : 0, static_cast<float>(parameters_.pulse_display_thresh));
}

}  // namespace mb
