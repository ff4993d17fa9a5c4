#pragma once

#include <algorithm>
#include <string>

#include "science/signal.hpp"

namespace mb {

/// How the programs of one FFT length did in a self-test on demand.
struct SelfTestRow {
  int fft_length = 0;
  PerKind<bool> searched{};
  long signals = 0;  ///< found, in all runs
  int runs = 0;
  int faults = 0;
  float worst_error = 0;  ///< as a part of its margin
  std::string first_fault;

  void add(const SelfTestRow& more) {
    if (faults == 0) first_fault = more.first_fault;
    signals += more.signals;
    runs += more.runs;
    faults += more.faults;
    worst_error = std::max(worst_error, more.worst_error);
  }
};

}  // namespace mb
