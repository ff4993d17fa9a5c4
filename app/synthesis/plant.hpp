#pragma once

#include <span>

#include "science/parameters.hpp"
#include "science/signal.hpp"

namespace mb {

/// An artificial signal. Spikes, triplets and pulses are bursts of a tone, each as long as one spectrum of
/// `fft_length` and aligned with it. A Gaussian is a tone that swells and fades with the beam. An autocorrelation
/// is an echo of one spectrum's samples. Strong ones are also found as other kinds and at neighbouring chirp rates.
struct Plant {
  Kind kind = Kind::spike;
  int fft_length = 0;
  /// What it adds to its bin at its peak, in mean noise powers. For an autocorrelation, its peak_power.
  double strength = 0;
  double frequency = 0;   ///< Hz above `base`, at the workunit's start
  double chirp_rate = 0;  ///< Hz/s
  double time = 0;        ///< seconds from the start: its middle, or one pulse of a train that fills the workunit
  double period = 0;      ///< seconds; triplets and pulses
  double delay = 0;       ///< seconds, as a result reports it; autocorrelations
};

/// One that the search finds clearly, at a bin's centre and a chirp rate of the plan. Each kind has a place of its own.
/// An `fft_length` of 0 picks one that suits the kind.
Plant typical_plant(const Parameters& parameters, Kind kind, int fft_length = 0);

/// Adds it to noise of unit power. Throws InputError if it does not fit the workunit.
void add_plant(const Parameters& parameters, const Plant& plant, std::span<Sample> samples);

/// Whether the signal is of the plant's kind and lies where the plant does, to within the signal's own resolution.
bool is_detection_of(const Parameters& parameters, const Plant& plant, const Signal& signal);

}  // namespace mb
