#pragma once

#include <map>
#include <optional>

#include "cpu/gaussian_screen.hpp"
#include "cpu/lane_fft.hpp"
#include "cpu/window_screen.hpp"
#include "science/autocorrelations.hpp"
#include "science/spectra.hpp"

namespace mb::cpu {

/// All that one thread needs to screen pairs.
class PairScreen {
 public:
  /// The subject and the brake must outlive this. Without `fast_spectra`, it uses the spectra that measure.
  PairScreen(const Subject& subject, bool fast_spectra, Brake& brake);

  /// Throws Stopped.
  void screen(int pair, Share share, Finds& finds);

 private:
  struct Spectrum {
    int pair;
    int number;
    std::span<const float> powers;
    SpectrumSummary summary;
    double error;  ///< see Precision
  };

  void screen_fast(int pair, Share share, Finds& finds);
  void screen_exactly(int pair, Share share, Finds& finds);
  void screen_spikes(const Spectrum& spectrum, Finds& finds) const;
  void screen_autocorrelations(const Spectrum& spectrum, AutocorrelationFinder& finder, Finds& finds) const;
  void screen_bins(const PairPowers& powers, Share share, Finds& finds);
  LaneFft& fft_of(int length);

  const Subject& subject_;
  bool fast_spectra_;
  Pacer pacer_;
  std::map<int, LaneFft> ffts_;
  AlignedVector<float> powers_;
  std::optional<AutocorrelationFinder> fast_autocorrelations_;
  Spectra exact_spectra_;
  std::optional<AutocorrelationFinder> exact_autocorrelations_;
  std::optional<GaussianScreen> gaussians_;
  WindowScreen windows_;
};

}  // namespace mb::cpu
