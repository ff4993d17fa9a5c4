#pragma once

#include <map>
#include <optional>
#include <vector>

#include "science/autocorrelations.hpp"
#include "science/describe.hpp"
#include "science/log.hpp"
#include "science/spectra.hpp"
#include "search/screen.hpp"

namespace mb {

/// Where a candidate stands in the canonical order, ahead of any signal in it.
Position position_of(const Candidate& candidate);

/// Computes candidates exactly, from the samples. Nothing else writes signals into a log.
class Measurer {
 public:
  explicit Measurer(const Subject& subject);

  void use_threads(int count) { spectra_.use_threads(count); }

  /// Gives the candidate's signals to the log, and returns the value that a screen should claim.
  /// Throws DeviceFault if the screen's claim was wrong.
  float measure(const Candidate& candidate, Log& log);

  /// The first bin of the slab that sets the Gaussian gate, which no screen looks for. No earlier slab may have one.
  /// It remembers how far it has looked, so it can be asked ahead.
  std::optional<Candidate> find_gate_setter(Slab slab, Brake& brake);

  int measured() const { return measured_; }
  /// The most that a claim has been off, as a part of its tolerance.
  const PerKind<float>& worst_claims() const { return worst_claims_; }

 private:
  Describer select(int pair);

  // Each returns the value that a screen would claim.
  float measure_peaks(const Candidate& candidate, Log& log);
  float measure_gaussians(const Candidate& candidate, Log& log);
  float measure_triplets(const Candidate& candidate, Log& log);
  float measure_pulses(const Candidate& candidate, Log& log);

  const Subject& subject_;
  const Parameters& parameters_;
  Spectra spectra_;
  std::optional<AutocorrelationFinder> autocorrelations_;
  std::optional<GaussianModel> gaussian_model_;
  std::map<int, PulseFinder> pulse_finders_;  ///< by window length

  std::optional<Candidate> gate_setter_;
  int gate_sought_until_ = 0;
  int measured_ = 0;
  PerKind<float> worst_claims_{};
};

}  // namespace mb
