#include "recordings/thresholds.hpp"

#include <cmath>
#include <map>

#include "science/geometry.hpp"
#include "science/plan.hpp"
#include "science/pulses.hpp"

namespace mb {
namespace {

struct Trials {
  double count = 0;
  int length = 0;  ///< of the run of powers whose mean the threshold multiplies
};

/// The chance that one of so many noise powers exceeds `level` times their mean.
double tail(double level, int length) { return level >= length ? 0 : std::pow(1 - level / length, length - 1); }

/// The lowest threshold, in hundredths, at which the trials give no more than `false_signals`.
template <class Chance>
double threshold_for(const std::vector<Trials>& all_trials, double false_signals, Chance chance) {
  for (int hundredths = 500;; ++hundredths) {
    double expected = 0;
    for (const Trials& trials : all_trials) expected += trials.count * chance(hundredths / 100.0, trials.length);
    if (expected <= false_signals) return hundredths / 100.0;
  }
}

}  // namespace

void set_thresholds(Parameters& parameters, double false_signals) {
  struct PairCounts {
    double all = 0;
    double folded = 0;
  };
  std::map<int, PairCounts> by_length;
  for (const Pair& pair : make_plan(parameters).pairs) {
    by_length[pair.fft_length].all += 1;
    by_length[pair.fft_length].folded += pair.pulses ? 1 : 0;
  }

  std::vector<Trials> spikes;
  std::vector<Trials> autocorrelations;
  std::vector<Trials> triplets;
  std::vector<Trials> pulses;
  for (const auto& [fft_length, pairs] : by_length) {
    const double powers = pairs.all * parameters.nsamples;
    spikes.push_back({powers, fft_length});
    if (searches_autocorrelations(parameters, fft_length)) autocorrelations.push_back({powers / 2, fft_length});
    const Windows windows = windows_of(parameters, fft_length);
    if (!searches_triplets(parameters, fft_length) && pairs.folded == 0) continue;
    const double searched = static_cast<double>(windows.count()) * fft_length;
    // Two ends have one middle or two.
    const double placements = 1.5 * windows.length * windows.length / 2;
    if (searches_triplets(parameters, fft_length))
      triplets.push_back({pairs.all * searched * placements, windows.length});
    const FoldLayout folds{windows.length};
    if (pairs.folded > 0)
      pulses.push_back({pairs.folded * searched * folds.chain_count() * folds.levels(), windows.length});
  }

  parameters.spike_thresh = threshold_for(spikes, false_signals, tail);
  // In noise an autocorrelation's peak_power is 0.4 times the square of a normal variable.
  parameters.autocorr_thresh = threshold_for(autocorrelations, false_signals,
                                             [](double level, int) { return std::erfc(std::sqrt(level / 0.8)); });
  parameters.triplet_thresh =
      threshold_for(triplets, false_signals, [](double level, int length) { return tail(3 * level, length); });
  // A fold's limit is made so that noise reaches it with the chance exp(-pulse_thresh).
  parameters.pulse_thresh = threshold_for(pulses, false_signals, tail);
}

}  // namespace mb
