#pragma once

#include <span>

#include "cpu/precision.hpp"

namespace mb::cpu {

/// All spectra of one pair, for the searches that follow a bin through time.
struct PairPowers {
  int pair = 0;  ///< index into the plan
  int fft_length = 0;
  std::span<const float> powers;  ///< [spectrum][bin]
  Precision precision;
};

}  // namespace mb::cpu
