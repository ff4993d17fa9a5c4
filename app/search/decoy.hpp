#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "search/screen.hpp"

namespace mb {

/// What decides which kernels search one FFT length.
struct DecoyShape {
  int fft_length = 0;
  int window = 0;  ///< spectra
  int gauss_pot_length = 0;
  PerKind<bool> searched{};
  /// More of these only load the device harder.
  int least_samples = 1 << 14;
  int jobs = 2;

  int nsamples() const;
};

/// A small subject with signals planted just above their thresholds, and what the host measures of them.
/// Its pairs are one chirp rate and its opposite, again and again in alternating order.
class Decoy {
 public:
  struct Marks {
    int signals = 0;
    float worst_error = 0;  ///< of a claim, as a part of its margin
  };

  Decoy(const DecoyShape& shape, std::uint64_t seed);

  const Subject& subject() const { return subject_; }
  /// The places that a screen must return, with the host's values as their claims. Their `pair` means nothing.
  const std::vector<Candidate>& answers() const { return answers_; }

  /// Screens all pairs. Throws DeviceFault if a signal is missed or an error exceeds its margin.
  /// The message starts with `check`.
  Marks judge(Screen& screen, const std::string& check) const;

 private:
  Subject subject_;
  std::vector<Candidate> answers_;
};

}  // namespace mb
