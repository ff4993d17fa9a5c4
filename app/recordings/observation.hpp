#pragma once

#include <optional>

#include "science/parameters.hpp"

namespace mb {

/// Where the antenna points and what is looked for. The defaults suit a fixed dish of about 3 m at 1420 MHz.
struct Observation {
  double beam = 5;                    ///< degrees, at half power
  double ra = 0;                      ///< hours, when the recording starts
  double dec = 0;                     ///< degrees
  std::optional<double> drift;        ///< degrees a second across the sky; a fixed antenna's if empty
  std::optional<double> chirp_limit;  ///< Hz/s; as far as a standard workunit's cost allows if empty
  int max_signals = 10'000;
};

/// Throws an InputError that names the option.
void check_observation(const Observation& observation);

/// The header of every workunit of one size, but for its time and frequency. Noise gives it `false_share` of
/// the usual false signals. Throws InputError.
Parameters observation_parameters(const Observation& observation, int nsamples, double sample_rate,
                                  double false_share = 1);

/// Both times are seconds since 1970. Throws InputError.
void place_workunit(Parameters& parameters, const Observation& observation, double frequency, double start,
                    double recording_start);

}  // namespace mb
