#pragma once

#include <map>
#include <set>
#include <string>

#include "opencl/trial.hpp"

namespace mb {

/// Which programs have passed their self-test on one device and driver. It is kept beside the compiled kernels.
class Verdicts {
 public:
  explicit Verdicts(const Gpu& gpu) : gpu_(gpu), stored_(gpu.tuning.cache_folder) {}

  /// Tests those programs of `gpu.used_programs` that have no verdict. `shapes` has their FFT lengths.
  /// Throws ProgramRejected if one has failed twice, now or in an earlier run, and else DeviceFault.
  void require_passes(const std::map<int, DecoyShape>& shapes, FftSource fft, Brake& brake);
  /// `failure` is empty after a pass.
  void record(const ProgramUse& program, const std::string& failure);
  int trials() const { return trials_; }

 private:
  /// Nothing if it is untested.
  std::optional<std::string> failure_of(const ProgramUse& program);
  void test(const DecoyShape& shape, Precision precision, FftSource fft, Brake& brake);

  const Gpu& gpu_;
  ProgramCache stored_;
  std::map<std::string, std::string> failures_;  ///< by key; empty for a pass
  std::set<std::string> suspects_;               ///< the keys of those that have failed once
  int trials_ = 0;
};

}  // namespace mb
