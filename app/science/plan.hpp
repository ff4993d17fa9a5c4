#pragma once

#include <vector>

#include "science/parameters.hpp"
#include "science/signal.hpp"

namespace mb {

/// One chirp rate at one FFT length.
struct Pair {
  int chirp_index = 0;
  int fft_length = 0;
  bool gaussians = false;
  bool pulses = false;

  bool operator==(const Pair&) const = default;
};

/// All that a workunit asks to be searched.
struct Plan {
  double chirp_unit = 0;    ///< Hz/s
  std::vector<Pair> pairs;  ///< in canonical order: by |chirp_index|, positive first, then by FFT length

  double chirp_rate(const Pair& pair) const { return pair.chirp_index * chirp_unit; }
};

/// Hz/s between the chirp rates of one FFT length.
double chirp_step(const Parameters& parameters, int fft_length);

Plan make_plan(const Parameters& parameters);

bool is_searched(const Parameters& parameters, const Pair& pair, Kind kind);

}  // namespace mb
