#pragma once

#include <optional>

#include "opencl/gaussian_stage.hpp"
#include "opencl/pulse_stage.hpp"
#include "opencl/spectra_stage.hpp"
#include "opencl/triplet_stage.hpp"

namespace mb {

/// All the kernels of one FFT length at one precision. Making it starts their builds.
class Pipeline {
 public:
  /// `searches` has the length, and each flag that any of its pairs has. `gaussians` may be null without that flag.
  Pipeline(Workspace& workspace, const GaussianTables* gaussians, const Pair& searches, Precision precision,
           FftSource fft);

  /// Launches what must have ended before the first batch, if it has not been. Returns whether it did.
  bool prepare();
  std::size_t most_jobs() const;
  void run(int queue, cl_uint first_job, cl_uint jobs, const Pair& searches);

  Precision precision() const { return spectra_->precision(); }
  /// False for windows longer than any in real work, which are left to the host.
  bool folds() const { return pulses_.has_value(); }
  /// Throws DeviceFault if no kernel can have written the record.
  Candidate candidate_of(const Record& record, int pair) const;

 private:
  Workspace& workspace_;
  int fft_length_;
  Windows windows_;
  std::unique_ptr<SpectraStage> spectra_;
  std::optional<GaussianStage> gaussians_;
  std::optional<TripletStage> triplets_;
  std::optional<PulseStage> pulses_;
  ScratchBytes scratch_bytes_;  ///< of a job
  std::size_t fitting_jobs_ = 0;
};

}  // namespace mb
