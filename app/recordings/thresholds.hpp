#pragma once

#include "science/parameters.hpp"

namespace mb {

/// Sets the thresholds of spikes, autocorrelations, triplets and pulses so that the parameters' own plan is expected
/// to find at most `false_signals` of each kind in Gaussian noise.
void set_thresholds(Parameters& parameters, double false_signals);

}  // namespace mb
