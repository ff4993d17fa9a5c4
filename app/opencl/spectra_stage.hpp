#pragma once

#include <limits>
#include <memory>

#include "opencl/workspace.hpp"

namespace mb {

/// Computes the spectra of one FFT length, and searches them for spikes and autocorrelations.
class SpectraStage {
 public:
  virtual ~SpectraStage() = default;

  /// Of the powers that it leaves.
  virtual Precision precision() const = 0;
  /// What a job needs, with the powers if they are kept.
  virtual ScratchBytes scratch_bytes() const = 0;
  /// The jobs in a batch that keep it within the target time, if it has launches that cannot be cut.
  virtual double affordable_jobs() const { return std::numeric_limits<double>::infinity(); }
  /// Launches on queue 0 what must have ended before the first batch.
  virtual void prepare() {}
  virtual void run(const Batch& batch, bool keeps_powers) = 0;
  /// L1 of a transform in two passes, else 1. It leaves the power of bin k1 + L1 k2 at place k1 L2 + k2.
  virtual int first_pass_length() const = 0;
};

/// Null for a length that the fused kernels do not cover.
std::unique_ptr<SpectraStage> make_fused_spectra(Workspace& workspace, int fft_length, Precision precision,
                                                 bool may_keep_powers);

/// By clFFT, at full precision.
std::unique_ptr<SpectraStage> make_library_spectra(Workspace& workspace, int fft_length);

/// The kernels' argument: 0 where spikes are not searched.
float spike_threshold(const Parameters& parameters, int fft_length);

}  // namespace mb
